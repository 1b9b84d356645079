namespace Simulation;

/// <summary>Places the glyphs of a legacy <c>Text</c>. Results are in pixels: canvas units times the scale factor.</summary>
[Supplies(typeof(TextGenerator))]
internal sealed class TextGeneratorPeer
{
    /// <summary>Slack for a box that was sized to its own text and then rounded.</summary>
    private const float Tolerance = 0.01f;

    private readonly TextLayout layout = new();
    private readonly List<UIVertex> vertices = [];
    private readonly List<UICharInfo> characters = [];
    private readonly List<UILineInfo> lines = [];

    public Rect rectExtents { get; private set; }

    public int fontSizeUsedForBestFit { get; private set; }

    public int vertexCount => vertices.Count;

    public int characterCount => characters.Count;

    public int lineCount => lines.Count;

    public static IntPtr Internal_Create() => Handles.Create(new TextGeneratorPeer());

    public static void Internal_Destroy(IntPtr handle) => Handles.Free(handle);

    public void GetVerticesInternal(object list) => Marshalling.Fill(list, vertices);

    public void GetCharactersInternal(object list) => Marshalling.Fill(list, characters);

    public void GetLinesInternal(object list) => Marshalling.Fill(list, lines);

    public UIVertex[] GetVerticesArray() => [.. vertices];

    public UICharInfo[] GetCharactersArray() => [.. characters];

    public UILineInfo[] GetLinesArray() => [.. lines];

    public bool Populate_Internal(
        string text, Font font, Color color, int fontSize, float scale, float lineSpacing, FontStyle style, bool isRich,
        bool bestFit, int minSize, int maxSize, int verticalOverflow, int horizontalOverflow, bool updateBounds,
        TextAnchor anchor,
        float width, float height, float pivotX, float pivotY, bool generateOutOfBounds, bool alignByGeometry, out uint error)
    {
        error = 0;
        text ??= "";
        var box = new Rect(new Vector2(-width * pivotX, -height * pivotY) * scale, new Vector2(width, height) * scale);
        var wrapAt = horizontalOverflow == (int)HorizontalWrapMode.Wrap && width > 0
            ? box.width + Tolerance
            : float.PositiveInfinity;
        var truncates = verticalOverflow == (int)VerticalWrapMode.Truncate && !generateOutOfBounds;

        var points = bestFit ? maxSize : fontSize > 0 ? fontSize : FontPeer.DefaultSize;
        float size, lineHeight;
        float HeightOf(int count) => count == 0 ? 0 : lineHeight * (1 + ((count - 1) * lineSpacing));
        do
        {
            size = points * scale;
            lineHeight = Mathf.Round(size * BitmapFont.LineHeight / BitmapFont.Em);
            layout.Break(text, isRich, size, wrapAt);
        }
        while (bestFit
            && (layout.Widest > box.width + Tolerance || (truncates && HeightOf(layout.Lines.Count) > box.height + Tolerance))
            && --points >= Math.Max(minSize, 1));
        fontSizeUsedForBestFit = bestFit ? Mathf.RoundToInt(size) : 0;

        var shown = layout.Lines.Count;
        while (truncates && shown > 0 && HeightOf(shown) > box.height + Tolerance)
        {
            shown--;
        }
        var (across, down) = ((int)anchor % 3 / 2f, (int)anchor / 3 / 2f);
        var top = box.yMax - ((box.height - HeightOf(shown)) * down);
        vertices.Clear();
        characters.Clear();
        lines.Clear();
        for (var i = 0; i < shown; i++)
        {
            var (start, end, lineWidth) = layout.Lines[i];
            var pen = new Vector2(box.xMin + ((box.width - lineWidth) * across), top - (i * lineHeight * lineSpacing));
            lines.Add(new UILineInfo { startCharIdx = start, height = (int)lineHeight, topY = pen.y });
            AddLine(text, start, end, pen, size / BitmapFont.Em, color);
        }
        var left = box.xMin + ((box.width - layout.Widest) * across);
        rectExtents = updateBounds ? new Rect(left, top - HeightOf(shown), layout.Widest, HeightOf(shown)) : box;
        return true;
    }

    private void AddLine(string text, int start, int end, Vector2 pen, float dot, Color32 color)
    {
        for (var i = start; i < end; i++)
        {
            var advance = layout.Advances[i];
            characters.Add(new UICharInfo { cursorPos = pen, charWidth = advance });
            if (advance > 0 && !char.IsWhiteSpace(text[i]))
            {
                AddGlyph(
                    BitmapFont.AreaOf(text[i]),
                    new Vector2(pen.x, pen.y - ((BitmapFont.Ascent + BitmapFont.RowsBelowBaseline) * dot)), dot, color);
            }
            pen.x += advance;
        }
    }

    /// <summary>The quad has a margin of one dot, into which the glyph's edges are smoothed.</summary>
    private void AddGlyph(RectInt area, Vector2 bottomLeft, float dot, Color32 color)
    {
        for (var corner = 0; corner < 4; corner++)
        {
            var offset = new Vector2(corner is 1 or 2 ? area.width + 1 : -1, corner < 2 ? area.height + 1 : -1);
            vertices.Add(new UIVertex
            {
                position = bottomLeft + (offset * dot),
                color = color,
                uv0 = (area.min + offset) / BitmapFont.AtlasSize,
            });
        }
    }
}
