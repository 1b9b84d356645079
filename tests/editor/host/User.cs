using System.IO;
using UnityEditor;
using UnityEngine;

namespace Simulation.Editor;

/// <summary>
/// What a person does in the Editor. A test moves a file to <c>user-PID</c> in the project folder, with a line for each
/// deed: <c>menu=ITEM</c>, <c>KEY=VALUE</c> or <c>KEY</c> to set what the Editor keeps, and <c>!KEY</c> to clear it.
/// </summary>
internal static class User
{
    private static readonly string Deeds = $"user-{System.Diagnostics.Process.GetCurrentProcess().Id}";

    public static void Act()
    {
        if (!File.Exists(Deeds))
        {
            return;
        }
        var lines = File.ReadAllLines(Deeds);
        File.Delete(Deeds);
        foreach (var line in lines)
        {
            var parts = line.Split(['='], 2);
            if (parts[0] == "menu")
            {
                Domain.Call<MenuItem>(item => item.menuItem == parts[1]);
            }
            else
            {
                Kept.Set(parts[0].TrimStart('!'), line[0] == '!' ? null : parts.Length == 2 ? parts[1] : "");
            }
        }
        Debug.Log("editor: done");
    }
}
