using System.Text.RegularExpressions;

namespace Simulation;

/// <summary>Breaks a string into lines of the fixed-pitch font. Rich-text tags take no room and have no effect.</summary>
internal sealed class TextLayout
{
    private static readonly Regex Tag = new("</?(b|i|size|color|material|quad)(=[^<>]*)?>", RegexOptions.IgnoreCase);

    /// <summary>The width of each character, and then a zero for the terminator that Unity adds.</summary>
    public readonly List<float> Advances = [];
    public readonly List<(int Start, int End, float Width)> Lines = [];

    public float Widest { get; private set; }

    public void Break(string text, bool isRich, float size, float maxWidth)
    {
        Measure(text, isRich, size);
        Lines.Clear();
        Widest = 0;
        var (start, wordStart, width) = (0, 0, 0f);
        for (var i = 0; i < text.Length; i++)
        {
            if (width + Advances[i] > maxWidth && width > 0 && Advances[i] > 0 && text[i] != ' ')
            {
                var end = wordStart > start ? wordStart : i;
                AddLine(start, end);
                (start, width) = (end, Width(end, i));
            }
            width += Advances[i];
            wordStart = text[i] == ' ' ? i + 1 : wordStart;
            if (text[i] == '\n')
            {
                AddLine(start, i + 1);
                (start, width) = (i + 1, 0);
            }
        }
        AddLine(start, text.Length + 1);
    }

    private void Measure(string text, bool isRich, float size)
    {
        Advances.Clear();
        foreach (var character in text)
        {
            Advances.Add(BitmapFont.Advance(character) * size / BitmapFont.Em);
        }
        Advances.Add(0);
        if (isRich && text.Contains('<'))
        {
            foreach (var index in Tag.Matches(text).Cast<Match>().SelectMany(tag => Enumerable.Range(tag.Index, tag.Length)))
            {
                Advances[index] = 0;
            }
        }
    }

    private void AddLine(int start, int end)
    {
        var width = Width(start, end);
        Lines.Add((start, end, width));
        Widest = Mathf.Max(Widest, width);
    }

    private float Width(int start, int end)
    {
        var width = 0f;
        for (var i = start; i < end; i++)
        {
            width += Advances[i];
        }
        return width;
    }
}
