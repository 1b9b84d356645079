using System;
using System.Collections.Generic;
using UnityEditor;
using UnityEditor.Build;

namespace StateBridge.Editor
{
    /// <summary>The two scripting define symbols that let the bridge into a build.</summary>
    internal static class Symbols
    {
        internal const string Bridge = "STATEBRIDGE";
        internal const string InRelease = "STATEBRIDGE_IN_RELEASE";

        private static readonly char[] Separators = { ';', ',', ' ' };

        internal static List<string> Of(NamedBuildTarget target) => new List<string>(
            PlayerSettings.GetScriptingDefineSymbols(target).Split(Separators, StringSplitOptions.RemoveEmptyEntries));

        internal static void Set(NamedBuildTarget target, string symbol, bool wanted)
        {
            var symbols = Of(target);
            symbols.RemoveAll(other => other == symbol);
            if (wanted)
            {
                symbols.Add(symbol);
            }
            PlayerSettings.SetScriptingDefineSymbols(target, string.Join(";", symbols));
        }
    }
}
