using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace StateBridge.Samples.SelfTest
{
    /// <summary>Builds the self-test for this computer, in the empty project that <c>run.sh</c> makes.</summary>
    public static class SelfTestBuild
    {
        const string Scene = "Assets/SelfTest.unity";

        public static void Build()
        {
            EditorSceneManager.SaveScene(EditorSceneManager.NewScene(NewSceneSetup.EmptyScene), Scene);
            var symbols = PlayerSettings.GetScriptingDefineSymbols(NamedBuildTarget.Standalone);
            PlayerSettings.SetScriptingDefineSymbols(NamedBuildTarget.Standalone, $"STATEBRIDGE;{symbols}".TrimEnd(';'));
            var (target, ending) = Application.platform switch
            {
                RuntimePlatform.WindowsEditor => (BuildTarget.StandaloneWindows64, "exe"),
                RuntimePlatform.OSXEditor => (BuildTarget.StandaloneOSX, "app"),
                _ => (BuildTarget.StandaloneLinux64, "x86_64"),
            };
            var report = BuildPipeline.BuildPlayer(new BuildPlayerOptions
            {
                scenes = new[] { Scene },
                locationPathName = $"Build/SelfTest.{ending}",
                target = target,
                options = BuildOptions.Development,
            });
            if (report.summary.result != BuildResult.Succeeded)
            {
                throw new BuildFailedException("the self-test did not build");
            }
        }
    }
}
