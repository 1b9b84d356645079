using System;
using System.Collections;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using UnityEditor;

namespace StateBridge.Editor
{
    /// <summary>Plays scenario files by starting the <c>statebridge</c> program against this Editor's port.</summary>
    public static class Scenario
    {
        private const string ProgramSetting = "statebridge.program";

        /// <summary>Unity started from a desktop may not have the user's PATH.</summary>
        internal static string Program
        {
            get => EditorUserSettings.GetConfigValue(ProgramSetting) is { Length: > 0 } chosen ? chosen : "statebridge";
            set => EditorUserSettings.SetConfigValue(ProgramSetting, value);
        }

        /// <summary>
        /// For a PlayMode test: <c>yield return Scenario.Run("scenarios/shop.yaml");</c> plays the scenario in the
        /// running game, and throws with its report unless it passed. The path is from the project's folder.
        /// </summary>
        public static IEnumerator Run(string path)
        {
            var reports = Reports(Path.Combine("Tests", Path.GetFileNameWithoutExtension(path)));
            using var program = Start(path, reports, launch: false);
            try
            {
                while (!program.HasExited)
                {
                    yield return null;
                }
            }
            finally
            {
                if (!program.HasExited)
                {
                    program.Kill();
                }
            }
            if (program.ExitCode != 0)
            {
                var report = Path.Combine(reports, "report.md");
                var details = File.Exists(report) ? File.ReadAllText(report) : $"exit code {program.ExitCode}";
                throw new InvalidOperationException($"{path} did not pass. Its reports are in {reports}.\n{details}");
            }
        }

        internal static string Reports(string name) => Path.Combine(EditorLink.Project, "Logs", "StateBridge", name);

        /// <summary>Output is not redirected, since nobody would read it after a reload. The reports have it all.</summary>
        internal static Process Start(string path, string reports, bool launch)
        {
            var url = EditorLink.ReadStatus().url;
            if (string.IsNullOrEmpty(url))
            {
                throw new InvalidOperationException("The port is closed. Open it in Tools > StateBridge > Status.");
            }
            var start = new ProcessStartInfo(Program)
            {
                Arguments = $"run {Quote(Path.Combine(EditorLink.Project, path))} --quiet --out {Quote(reports)}" +
                    (launch ? " --launch editor" : ""),
                WorkingDirectory = EditorLink.Project,
                UseShellExecute = false,
                CreateNoWindow = true,
            };
            start.EnvironmentVariables["STATEBRIDGE_URL"] = url;
            try
            {
                return Process.Start(start);
            }
            catch (Win32Exception error)
            {
                throw new InvalidOperationException(
                    $"Cannot start `{Program}`. Give the program's path in Tools > StateBridge > Status.", error);
            }
        }

        /// <summary>Mono has <c>ArgumentList</c>, but passes none of it on.</summary>
        private static string Quote(string path) =>
            "\"" + path.Replace(Path.DirectorySeparatorChar, '/').Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
    }
}
