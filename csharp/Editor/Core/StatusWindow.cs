using System;
using System.IO;
using StateBridge.Runtime;
using UnityEditor;
using UnityEngine;

namespace StateBridge.Editor
{
    /// <summary>Shows the bridge's state, opens the port, and runs a scenario.</summary>
    internal sealed class StatusWindow : EditorWindow
    {
        private DateTime resultTime;
        private string verdict;

        private static string Reports => Scenario.Reports("Window");

        private static string ResultFile => Path.Combine(Reports, "result.json");

        [MenuItem("Tools/StateBridge/Status")]
        private static void Open() => GetWindow<StatusWindow>("StateBridge");

        [MenuItem("Tools/StateBridge/Run Scenario...")]
        private static void RunScenario()
        {
            var path = EditorUtility.OpenFilePanel("Run a scenario", EditorLink.Project, "");
            if (path.Length == 0)
            {
                return;
            }
            try
            {
                Scenario.Start(path, Reports, launch: !EditorApplication.isPlaying).Dispose();
            }
            catch (InvalidOperationException error)
            {
                Library.Warn(error.Message);
            }
        }

        private void OnInspectorUpdate()
        {
            var written = File.GetLastWriteTimeUtc(ResultFile);
            if (written != resultTime || verdict == null)
            {
                resultTime = written;
                verdict = File.Exists(ResultFile) ? JsonUtility.FromJson<Result>(File.ReadAllText(ResultFile)).status : "none";
            }
            Repaint();
        }

        private void OnGUI()
        {
            if (!EditorLink.Start())
            {
                EditorGUILayout.HelpBox("The native library is not usable. See the Console.", MessageType.Warning);
                return;
            }
            var wantsPort = EditorGUILayout.Toggle("Open the port", EditorLink.WantsPort);
            if (wantsPort != EditorLink.WantsPort)
            {
                EditorLink.WantsPort = wantsPort;
            }
            var program = EditorGUILayout.TextField("Program", Scenario.Program);
            if (program != Scenario.Program)
            {
                Scenario.Program = program;
            }
            var status = EditorLink.ReadStatus();
            EditorGUILayout.LabelField("Port", string.IsNullOrEmpty(status.url) ? "closed" : status.url);
            EditorGUILayout.LabelField("Mode", status.test_run > 0 ? status.mode + ", running tests" : status.mode);
            EditorGUILayout.LabelField("Saves", status.saves_swapped ? "a test's" : "yours");
            EditorGUILayout.LabelField("Last scenario", verdict);
            if (GUILayout.Button("Run a scenario..."))
            {
                RunScenario();
                // A modal dialog spoils the layout that was under way.
                GUIUtility.ExitGUI();
            }
            if (GUILayout.Button("Show the report"))
            {
                EditorUtility.RevealInFinder(Path.Combine(Reports, "report.html"));
            }
        }

        [Serializable]
        private sealed class Result
        {
            public string status;
        }
    }
}
