using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

/// <summary>
/// Logs the saves that it finds at boot, and writes its own: some at once, some as it quits.
/// <c>--as NAME</c> says who plays, <c>--wipe</c> deletes the save folder first, <c>--look</c> writes
/// nothing, and <c>--quit</c> quits in the first frame.
/// </summary>
public class SaveGame : MonoBehaviour
{
    private static readonly string[] Keys = { "level", "volume", "hero", "seen", "user", "test" };

    private string[] arguments;
    private string folder;

    private string Who => Has("--as") ? arguments[Array.IndexOf(arguments, "--as") + 1] : "test";

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    private static void Boot() => DontDestroyOnLoad(new GameObject("SaveGame", typeof(SaveGame)));

    private void Awake()
    {
        arguments = Environment.GetCommandLineArgs();
        folder = Application.persistentDataPath;
        Debug.Log($"found files [{string.Join(", ", Files())}] prefs [{string.Join(", ", Prefs())}]");
        if (Has("--wipe"))
        {
            Directory.Delete(folder, true);
        }
        Write("game.db", "game.db-shm", $"slots/{Who}.sav");
        if (!Has("--look"))
        {
            PlayerPrefs.SetInt("level", 1);
            PlayerPrefs.Save();
            PlayerPrefs.SetInt(Who, 1);
        }
    }

    private void Start()
    {
        Debug.Log("playing");
        if (Has("--quit"))
        {
            Application.Quit();
        }
    }

    private void OnApplicationQuit() => Write("settings.json");

    private bool Has(string flag) => arguments.Contains(flag);

    private void Write(params string[] names)
    {
        foreach (var path in names.Where(_ => !Has("--look")).Select(name => Path.Combine(folder, name)))
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            File.WriteAllText(path, Who);
        }
    }

    private IEnumerable<string> Files() => Directory.GetFiles(folder, "*", SearchOption.AllDirectories)
        .Where(path => Path.GetFileName(path) != "prefs")
        .OrderBy(path => path, StringComparer.Ordinal)
        .Select(path => $"{path.Substring(folder.Length + 1)}={File.ReadLines(path).FirstOrDefault()}");

    private static IEnumerable<string> Prefs() => Keys.Where(PlayerPrefs.HasKey).Select(key =>
        PlayerPrefs.GetInt(key, -1) != -1 ? $"{key}={PlayerPrefs.GetInt(key)}"
        : PlayerPrefs.GetFloat(key, -1) >= 0 ? FormattableString.Invariant($"{key}={PlayerPrefs.GetFloat(key)}f")
        : $"{key}='{PlayerPrefs.GetString(key)}'");
}
