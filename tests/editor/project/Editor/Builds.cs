using System;
using System.IO;
using UnityEditor;
using UnityEngine;

/// <summary>A project's build script. The file <c>build</c> has the folder, target, subtarget, options and extra symbols.</summary>
internal static class Builds
{
    [MenuItem("Build")]
    private static void Build()
    {
        var lines = File.ReadAllLines("build");
        var report = BuildPipeline.BuildPlayer(new BuildPlayerOptions
        {
            locationPathName = lines[0],
            target = Enum.Parse<BuildTarget>(lines[1]),
            subtarget = lines[2] == "Server" ? (int)StandaloneBuildSubtarget.Server : 0,
            options = Enum.Parse<BuildOptions>(lines[3]),
            extraScriptingDefines = lines[4].Length == 0 ? null : lines[4].Split(';'),
        });
        Debug.Log($"build: {report.summary.result}");
    }
}
