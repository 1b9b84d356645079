using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("SimulatedEditor")]
[assembly: InternalsVisibleTo("UnityEditor.TestRunner")]

namespace Simulation
{
    /// <summary>What the Editor's native side holds. The host carries it from each domain to the next.</summary>
    internal static class Kept
    {
        public static readonly Dictionary<string, string> Values =
            (Dictionary<string, string>)AppDomain.CurrentDomain.GetData(nameof(Kept));

        public static string Get(string key) => Values.TryGetValue(key, out var value) ? value : null;

        public static void Set(string key, string value) => Values[key] = value;

        public static bool Is(string key) => Get(key) != null;

        public static void Set(string key, bool value) => Set(key, value ? "" : null);

        public static bool Take(string key)
        {
            var was = Is(key);
            Set(key, false);
            return was;
        }
    }
}
