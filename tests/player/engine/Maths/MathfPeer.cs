using System.Globalization;

namespace Simulation;

[Supplies(typeof(Mathf))]
internal static class MathfPeer
{
    public static float GammaToLinearSpace(float value) =>
        value <= 0.04045f ? value / 12.92f : Mathf.Pow((value + 0.055f) / 1.055f, 2.4f);

    public static float LinearToGammaSpace(float value) =>
        value <= 0.0031308f ? value * 12.92f : (1.055f * Mathf.Pow(value, 1 / 2.4f)) - 0.055f;

    public static float PerlinNoise1D(float x) => PerlinNoise(x, 0);

    /// <summary>Smooth noise between 0 and 1, though not the same values as Unity's.</summary>
    public static float PerlinNoise(float x, float y)
    {
        var (column, row) = (Mathf.FloorToInt(x), Mathf.FloorToInt(y));
        var below = Mathf.SmoothStep(Lattice(column, row), Lattice(column + 1, row), x - column);
        var above = Mathf.SmoothStep(Lattice(column, row + 1), Lattice(column + 1, row + 1), x - column);
        return Mathf.SmoothStep(below, above, y - row);
    }

    private static float Lattice(int column, int row) =>
        (float)Math.Abs(Math.Sin((column * 127.1) + (row * 311.7) + 1) * 10007 % 1);
}

[Supplies(typeof(ColorUtility))]
internal static class ColorUtilityPeer
{
    private static readonly Dictionary<string, string> Named = (
        "red#f00 cyan#0ff blue#00f darkblue#00008b lightblue#add8e6 purple#800080 yellow#ff0 lime#0f0 fuchsia#f0f "
        + "white#fff silver#c0c0c0 grey#808080 black#000 orange#ffa500 brown#a52a2a maroon#800000 green#008000 "
        + "olive#808000 navy#000080 teal#008080 aqua#0ff magenta#f0f")
        .Split(' ')
        .Select(entry => entry.Split('#'))
        .ToDictionary(entry => entry[0], entry => entry[1], StringComparer.OrdinalIgnoreCase);

    public static bool DoTryParseHtmlColor(string text, out Color32 color)
    {
        var digits = text.StartsWith('#') ? text.Substring(1) : Named.GetValueOrDefault(text, "");
        digits = digits.Length is 3 or 4 ? string.Concat(digits.Select(digit => new string(digit, 2))) : digits;
        digits = digits.Length == 6 ? digits + "ff" : digits;
        var parsed = uint.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out var rgba)
            && digits.Length == 8;
        color = parsed ? new Color32((byte)(rgba >> 24), (byte)(rgba >> 16), (byte)(rgba >> 8), (byte)rgba) : Color.white;
        return parsed;
    }
}
