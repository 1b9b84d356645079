using System.Runtime.InteropServices;

namespace Simulation;

/// <summary>RGBA pixels, bottom row first. They are in native memory, so that like Unity's they are not garbage.</summary>
internal sealed unsafe class Picture : ICloneable
{
    public readonly int Width;
    public readonly int Height;
    public readonly Color32* Pixels;

    public Picture(int width, int height)
    {
        (Width, Height) = (Math.Max(width, 1), Math.Max(height, 1));
        Pixels = (Color32*)Marshal.AllocHGlobal(ByteCount);
        MemoryPeer.MemSet(Pixels, 0, ByteCount);
    }

    public int ByteCount => Width * Height * sizeof(Color32);

    public Span<Color32> Span => new(Pixels, Width * Height);

    /// <summary>Coordinates beyond an edge are moved onto it.</summary>
    public ref Color32 this[int x, int y] => ref Pixels[(Math.Clamp(y, 0, Height - 1) * Width) + Math.Clamp(x, 0, Width - 1)];

    /// <summary>Mixes two packed colours, two channels at a time. <paramref name="weight"/> runs from 0 to 256.</summary>
    public static uint Mix(uint from, uint to, uint weight)
    {
        const uint even = 0x00FF00FF;
        var redAndBlue = (((from & even) * (256 - weight)) + ((to & even) * weight)) >> 8;
        var greenAndAlpha = (((from >> 8) & even) * (256 - weight)) + (((to >> 8) & even) * weight);
        return (redAndBlue & even) | (greenAndAlpha & ~even);
    }

    public void Free() => Marshal.FreeHGlobal((IntPtr)Pixels);

    public object Clone()
    {
        var copy = new Picture(Width, Height);
        copy.Stretch(this, Vector2.one, Vector2.zero);
        return copy;
    }

    public void Fill(Color32 color) => new Span<int>(Pixels, Width * Height).Fill(color.rgba);

    public bool IsOneColor()
    {
        var index = 0;
        while (index < Width * Height && Pixels[index].rgba == Pixels[0].rgba)
        {
            index++;
        }
        return index == Width * Height;
    }

    /// <summary>Bilinear, with coordinates from 0 to 1.</summary>
    public Color32 Sample(float u, float v)
    {
        var (x, y) = ((int)((u * Width * 256) - 128), (int)((v * Height * 256) - 128));
        var (left, right) = (Math.Clamp(x >> 8, 0, Width - 1), Math.Clamp((x >> 8) + 1, 0, Width - 1));
        var below = (uint*)Pixels + (Math.Clamp(y >> 8, 0, Height - 1) * Width);
        var above = (uint*)Pixels + (Math.Clamp((y >> 8) + 1, 0, Height - 1) * Width);
        var mixed = Mix(
            Mix(below[left], below[right], (uint)x & 255), Mix(above[left], above[right], (uint)x & 255), (uint)y & 255);
        return *(Color32*)&mixed;
    }

    /// <summary>Fills this picture from another, whose coordinates are scaled and then offset.</summary>
    public void Stretch(Picture source, Vector2 scale, Vector2 offset)
    {
        if (source.Width == Width && source.Height == Height && scale == Vector2.one && offset == Vector2.zero)
        {
            MemoryPeer.MemMove(Pixels, source.Pixels, ByteCount);
            return;
        }
        for (var y = 0; y < Height; y++)
        {
            var v = ((y + 0.5f) / Height * scale.y) + offset.y;
            for (var x = 0; x < Width; x++)
            {
                Pixels[(y * Width) + x] = source.Sample(((x + 0.5f) / Width * scale.x) + offset.x, v);
            }
        }
    }
}
