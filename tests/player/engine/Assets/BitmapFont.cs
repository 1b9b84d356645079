using System.IO;

namespace Simulation;

/// <summary>The one typeface: ASCII, an ellipsis, and a box for everything else. Measures are in its dots.</summary>
internal static class BitmapFont
{
    public const int Em = 12;
    public const int Pitch = 6;
    public const float LineHeight = 13.8f;
    public const float Ascent = 10.5f;
    public const int GlyphWidth = 5;
    public const int GlyphHeight = 8;
    public const int RowsBelowBaseline = 1;
    public const int AtlasSize = 128;

    /// <summary>In the order of <c>Glyphs.txt</c>, which has 16 to a band.</summary>
    public static readonly string Characters =
        string.Concat(Enumerable.Range(' ', 95).Select(code => (char)code)) + "\u2026\u25A1";

    private const int Columns = 16;
    private const char FirstFullWidth = '\u2E80';

    public static Texture2D Atlas => field ??= DrawAtlas();

    public static int Advance(char character) =>
        char.IsControl(character) || char.IsLowSurrogate(character) || character == '\u200B'
            ? 0
            : character >= FirstFullWidth ? 2 * Pitch : Pitch;

    public static RectInt AreaOf(char character)
    {
        var index = Characters.IndexOf(character) is >= 0 and var found ? found : Characters.Length - 1;
        return new RectInt((index % Columns * 8) + 1, (index / Columns * 12) + 2, GlyphWidth, GlyphHeight);
    }

    private static Texture2D DrawAtlas()
    {
        using var reader = new StreamReader(typeof(BitmapFont).Assembly.GetManifestResourceStream("Glyphs.txt"));
        var rows = reader.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries);
        var picture = new Picture(AtlasSize, AtlasSize);
        picture.Fill(new Color32(255, 255, 255, 0));
        for (var index = 0; index < Characters.Length; index++)
        {
            var area = AreaOf(Characters[index]);
            foreach (var dot in new RectInt(0, 0, GlyphWidth, GlyphHeight).allPositionsWithin)
            {
                if (rows[(index / Columns * GlyphHeight) + dot.y][(index % Columns * Pitch) + dot.x] == '#')
                {
                    picture[area.xMin + dot.x, area.yMax - 1 - dot.y] = Color.white;
                }
            }
        }
        return Texture2DPeer.Wrap(picture, "Font Texture");
    }
}

[Supplies(typeof(Font), Ignored = "RequestCharactersInTexture")]
internal sealed class FontPeer : ObjectPeer
{
    public const int DefaultSize = 16;

    public Material material { get => field ??= BuiltInAssets.FontMaterial; set; }

    public string[] fontNames { get; set; } = [];

    public bool dynamic => true;

    public int fontSize => DefaultSize;

    public int lineHeight => Mathf.RoundToInt(DefaultSize * BitmapFont.LineHeight / BitmapFont.Em);

    public int ascent => Mathf.RoundToInt(DefaultSize * BitmapFont.Ascent / BitmapFont.Em);

    public static Font GetDefault() => BuiltInAssets.Font;

    public static string[] GetOSInstalledFontNames() => [];

    public static void Internal_CreateFont(Font font, string name) => Peers.Attach(font).SetName(name);

    public static void Internal_CreateDynamicFont(Font font, string[] names, int size) =>
        Internal_CreateFont(font, names.FirstOrDefault());

    /// <summary>A dynamic font falls back on the system's fonts, so it lacks only control characters.</summary>
    public bool HasCharacter(int code) => code >= ' ';
}
