using System.IO;
using UnityEditor;
using UnityEditor.Build;

namespace StateBridge.Editor
{
    /// <summary>Project Settings &gt; StateBridge. It is there without the symbol too, so that it can set it.</summary>
    internal static class SettingsPage
    {
        [SettingsProvider]
        private static SettingsProvider Create() =>
            new SettingsProvider("Project/StateBridge", SettingsScope.Project) { guiHandler = _ => Draw() };

        private static void Draw()
        {
            foreach (var target in new[] { NamedBuildTarget.Standalone, NamedBuildTarget.Android, NamedBuildTarget.iOS })
            {
                DrawSymbol($"On for {target.TargetName}", target, Symbols.Bridge);
                DrawSymbol("    in release builds", target, Symbols.InRelease);
            }

            var settings = BridgeSettings.Load();
            var before = (settings.openPort, settings.allowNetwork);
            settings.openPort = EditorGUILayout.Toggle("Builds open the port", settings.openPort);
            settings.allowNetwork = EditorGUILayout.Toggle("    to the network", settings.allowNetwork);
            if (before != (settings.openPort, settings.allowNetwork))
            {
                settings.Save();
            }
            if (settings.openPort)
            {
                EditorGUILayout.HelpBox($"Their token is STATEBRIDGE_TOKEN, or else in {BridgeSettings.TokenFile}.", MessageType.Info);
            }
            if (File.Exists(BridgeSettings.ScenarioFile))
            {
                EditorGUILayout.HelpBox($"Builds play {BridgeSettings.ScenarioFile} as they start.", MessageType.Warning);
            }
        }

        private static void DrawSymbol(string label, NamedBuildTarget target, string symbol)
        {
            var isSet = Symbols.Of(target).Contains(symbol);
            if (EditorGUILayout.Toggle(label, isSet) != isSet)
            {
                Symbols.Set(target, symbol, !isSet);
            }
        }
    }
}
