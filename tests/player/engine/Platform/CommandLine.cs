using System.Globalization;

namespace Simulation;

/// <summary>The player's switches. Unknown ones are left to the game.</summary>
internal static class CommandLine
{
    private static readonly string[] Arguments = Environment.GetCommandLineArgs();

    public static bool Has(string name) => IndexOf(name) >= 0;

    public static string Value(string name) => Has(name) ? Arguments.ElementAtOrDefault(IndexOf(name) + 1) : null;

    public static double Number(string name, double fallback) =>
        Value(name) is { } text ? double.Parse(text, CultureInfo.InvariantCulture) : fallback;

    private static int IndexOf(string name) =>
        Array.FindIndex(Arguments, argument => argument.Equals(name, StringComparison.OrdinalIgnoreCase));
}
