using System.IO;

namespace Simulation;

/// <summary>There are no scene assets: any name is an empty scene, numbered in the order in which it is first used.</summary>
[Supplies(typeof(UnityEngine.SceneManagement.SceneUtility))]
internal static class BuildList
{
    private static readonly List<string> Names = [];

    public static int Count => Names.Count;

    public static string NameAt(int index) => index < Names.Count ? Names[index] : $"Scene{index}";

    public static string GetScenePathByBuildIndex(int index) => index < Count ? $"Assets/Scenes/{Names[index]}.unity" : "";

    public static int GetBuildIndexByScenePath(string path) => Names.IndexOf(Path.GetFileNameWithoutExtension(path));

    public static ScenePeer Open(string nameOrPath)
    {
        var name = nameOrPath.EndsWith(".unity", StringComparison.Ordinal)
            ? Path.GetFileNameWithoutExtension(nameOrPath)
            : Path.GetFileName(nameOrPath);
        if (!Names.Contains(name))
        {
            Names.Add(name);
        }
        var index = Names.IndexOf(name);
        return new ScenePeer(name, GetScenePathByBuildIndex(index), index);
    }
}
