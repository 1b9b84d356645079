using System.IO;

namespace Simulation;

/// <summary>There are no scene assets: any name is an empty scene, numbered in the order in which it is first used.</summary>
internal static class BuildList
{
    private static readonly List<string> Names = [];

    public static int Count => Names.Count;

    public static string NameAt(int index) => index < Names.Count ? Names[index] : $"Scene{index}";

    public static ScenePeer Open(string nameOrPath)
    {
        var name = nameOrPath.EndsWith(".unity", StringComparison.Ordinal) ? Path.GetFileNameWithoutExtension(nameOrPath) : Path.GetFileName(nameOrPath);
        if (!Names.Contains(name))
        {
            Names.Add(name);
        }
        return new ScenePeer(name, $"Assets/Scenes/{name}.unity", Names.IndexOf(name));
    }
}
