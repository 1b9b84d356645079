using System;
using System.Diagnostics;
using System.IO;
using System.Threading;
using StateBridge;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.EventSystems;
using UnityEngine.UI;
using Debug = UnityEngine.Debug;

/// <summary>
/// Misbehaves on request: by a button, or by <c>--on-boot</c> and <c>--on-quit</c>. It counts clicks, saves the
/// count as it quits, and adds the id of each of its processes to the file <c>pids</c>.
/// </summary>
public sealed class Fickle : MonoBehaviour
{
    private Transform canvas;
    private Text countLabel;
    private int count;

    private static string SaveFile => Path.Combine(Application.persistentDataPath, "count.txt");

    [RuntimeInitializeOnLoadMethod]
    private static void Boot() => new GameObject("Fickle", typeof(EventSystem), typeof(StandaloneInputModule), typeof(Fickle));

    private static string Switch(string name)
    {
        var arguments = Environment.GetCommandLineArgs();
        var index = Array.IndexOf(arguments, name);
        return index < 0 ? null : arguments[index + 1];
    }

    private static void Record(Process process) => File.AppendAllText("pids", $"{process.Id}\n");

    private void Awake()
    {
        Record(Process.GetCurrentProcess());
        Debug.Log($"screen {Screen.width}x{Screen.height}");
        count = File.Exists(SaveFile) ? int.Parse(File.ReadAllText(SaveFile)) : 0;
        canvas = new GameObject("Canvas", typeof(Canvas), typeof(GraphicRaycaster)).transform;
        canvas.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
        countLabel = Add<Text>("CountLabel", 0, 300);
        countLabel.font = Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf");
        countLabel.raycastTarget = false;
        ShowCount();
        if (Switch("--on-boot") != "blank")
        {
            AddButton("Count", 0, 200, () => Act("count"));
            AddButton("Crash", 0, 100, () => Act("crash"));
            AddButton("Hang", 0, 0, () => Act("hang"));
            AddButton("Quit", 0, -100, () => Act("quit"));
            AddButton("Hostile", 0, -200, () => Act("hostile"));
        }
        Bridge.Command("act", (string what) => Act(what));
        Bridge.Command("say", (string text) => Debug.LogError($"said {text}"));
        Application.wantsToQuit += () => Switch("--on-quit") != "refuse";
        Act(Switch("--on-boot"));
    }

    private void OnApplicationQuit()
    {
        Directory.CreateDirectory(Application.persistentDataPath);
        File.WriteAllText(SaveFile, count.ToString());
        Act(Switch("--on-quit"));
    }

    private void Act(string what)
    {
        if (what == null)
        {
            return;
        }
        Debug.Log($"about to {what}");
        switch (what)
        {
            case "count":
                count++;
                ShowCount();
                break;
            case "crash":
                Process.GetCurrentProcess().Kill();
                break;
            case "hang":
                Thread.Sleep(Timeout.Infinite);
                break;
            case "quit":
                Application.Quit();
                break;
            case "exit":
                Environment.Exit(134);
                break;
            case "spawn":
                Record(Process.Start("sleep", "600"));
                break;
            case "error":
                Debug.LogError("Curl error 6");
                break;
            case "error-once" when !File.Exists("erred"):
                File.WriteAllText("erred", "");
                Debug.LogError("only the first time");
                break;
            case "misplace":
                AddButton("Lost", 5000, 0, () => Act("count"));
                break;
            case "hostile":
                AddButton("Evil\u001b[2J\u009b31m\nfake line", 400, 0, () => Act("count"));
                Debug.LogError("evil \u001b]0;title\u0007\u009b2J\rlog");
                break;
        }
    }

    private void ShowCount()
    {
        countLabel.text = count.ToString();
        Bridge.Publish("count", count);
    }

    private void AddButton(string label, float x, float y, UnityAction onClick) =>
        Add<Image>(label, x, y).gameObject.AddComponent<Button>().onClick.AddListener(onClick);

    private T Add<T>(string label, float x, float y)
        where T : Graphic
    {
        var rect = new GameObject(label, typeof(RectTransform)).GetComponent<RectTransform>();
        rect.SetParent(canvas, false);
        rect.anchoredPosition = new Vector2(x, y);
        rect.sizeDelta = new Vector2(200, 60);
        return rect.gameObject.AddComponent<T>();
    }
}
