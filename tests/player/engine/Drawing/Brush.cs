namespace Simulation;

/// <summary>A corner of a triangle: where it is on the screen, and in the texture.</summary>
internal readonly struct Corner(Vector2 pixel, Vector2 uv)
{
    public readonly Vector2 Pixel = pixel;
    public readonly Vector2 Uv = uv;
}

/// <summary>
/// Paints triangles of one colour, times a texture. Alpha is blended like any other channel, as Unity's UI shader
/// can leave it, so a capture is not always opaque.
/// </summary>
internal readonly unsafe struct Brush(Picture target, Rect clip, Picture texture)
{
    public void Rectangle(Rect area, Color color)
    {
        Corner At(float x, float y) => new(new Vector2(x, y), default);
        Triangle(At(area.xMin, area.yMin), At(area.xMin, area.yMax), At(area.xMax, area.yMax), color);
        Triangle(At(area.xMax, area.yMax), At(area.xMax, area.yMin), At(area.xMin, area.yMin), color);
    }

    public void Triangle(Corner a, Corner b, Corner c, Color32 color)
    {
        var (ab, ac) = (b.Pixel - a.Pixel, c.Pixel - a.Pixel);
        var area = (ab.x * ac.y) - (ab.y * ac.x);
        if (!(Mathf.Abs(area) > 0))
        {
            return;
        }
        var uvPerColumn = (((b.Uv - a.Uv) * ac.y) - ((c.Uv - a.Uv) * ab.y)) / area;
        var uvPerRow = (((c.Uv - a.Uv) * ab.x) - ((b.Uv - a.Uv) * ac.x)) / area;
        var bottom = FirstPixel(Mathf.Min(a.Pixel.y, Mathf.Min(b.Pixel.y, c.Pixel.y)), clip.yMin, clip.yMax, target.Height);
        var top = FirstPixel(Mathf.Max(a.Pixel.y, Mathf.Max(b.Pixel.y, c.Pixel.y)), clip.yMin, clip.yMax, target.Height);
        for (var y = bottom; y < top; y++)
        {
            var (left, right) = (float.PositiveInfinity, float.NegativeInfinity);
            Cross(a.Pixel, b.Pixel, y + 0.5f, ref left, ref right);
            Cross(b.Pixel, c.Pixel, y + 0.5f, ref left, ref right);
            Cross(c.Pixel, a.Pixel, y + 0.5f, ref left, ref right);
            var start = FirstPixel(left, clip.xMin, clip.xMax, target.Width);
            var uv = a.Uv + (uvPerColumn * (start + 0.5f - a.Pixel.x)) + (uvPerRow * (y + 0.5f - a.Pixel.y));
            Row(
                (uint*)target.Pixels + (y * target.Width) + start,
                FirstPixel(right, clip.xMin, clip.xMax, target.Width) - start, color, uv, uvPerColumn);
        }
    }

    /// <summary>The first pixel whose centre is at or past an edge, so that two triangles never share one.</summary>
    private static int FirstPixel(float edge, float low, float high, int size) =>
        Math.Clamp(Mathf.CeilToInt(Mathf.Clamp(edge, low, high) - 0.5f), 0, size);

    private static void Cross(Vector2 from, Vector2 to, float y, ref float left, ref float right)
    {
        var (low, high) = from.y < to.y ? (from, to) : (to, from);
        if (low.y <= y && y < high.y)
        {
            var x = low.x + ((high.x - low.x) * (y - low.y) / (high.y - low.y));
            (left, right) = (Mathf.Min(left, x), Mathf.Max(right, x));
        }
    }

    private static uint Weight(byte alpha) => (uint)(alpha + (alpha >> 7));

    private void Row(uint* pixels, int count, Color32 color, Vector2 uv, Vector2 step)
    {
        if (texture == null)
        {
            var (packed, weight) = ((uint)color.rgba, Weight(color.a));
            for (var i = 0; i < count; i++)
            {
                pixels[i] = weight == 256 ? packed : Picture.Mix(pixels[i], packed, weight);
            }
            return;
        }
        for (var i = 0; i < count; i++)
        {
            var texel = texture.Sample(uv.x + (step.x * i), uv.y + (step.y * i));
            var tinted = new Color32(
                (byte)(texel.r * color.r / 255), (byte)(texel.g * color.g / 255), (byte)(texel.b * color.b / 255),
                (byte)(texel.a * color.a / 255));
            pixels[i] = Picture.Mix(pixels[i], (uint)tinted.rgba, Weight(tinted.a));
        }
    }
}
