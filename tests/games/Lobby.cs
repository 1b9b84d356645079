using System;
using System.Collections.Generic;
using System.IO;
using StateBridge;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.EventSystems;
using UnityEngine.UI;

/// <summary>
/// Has accounts that commands make and delete, and a popup that takes two presses. All that it receives is added to the
/// file <c>received</c>. <c>--popup-at SECONDS</c> opens the popup by itself.
/// </summary>
public sealed class Lobby : MonoBehaviour
{
    private Transform canvas;
    private Text greeting;
    private Text score;
    private float popupAt = float.PositiveInfinity;
    private int plays;

    private static string SaveFile => Path.Combine(Application.persistentDataPath, "plays.txt");

    [RuntimeInitializeOnLoadMethod]
    private static void Boot() => new GameObject("Lobby", typeof(EventSystem), typeof(StandaloneInputModule), typeof(Lobby));

    private static string Switch(string name)
    {
        var arguments = Environment.GetCommandLineArgs();
        var index = Array.IndexOf(arguments, name);
        return index < 0 ? null : arguments[index + 1];
    }

    private static void Receive(string what)
    {
        File.AppendAllText("received", $"{what}\n");
        Debug.Log(what);
    }

    private static T Add<T>(Transform parent, string label, float x, float y)
        where T : Graphic
    {
        var rect = new GameObject(label, typeof(RectTransform)).GetComponent<RectTransform>();
        rect.SetParent(parent, false);
        rect.anchoredPosition = new Vector2(x, y);
        rect.sizeDelta = new Vector2(200, 60);
        return rect.gameObject.AddComponent<T>();
    }

    private static Text AddLabel(Transform parent, string label, float x, float y, string text)
    {
        var added = Add<Text>(parent, label, x, y);
        added.font = Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf");
        added.raycastTarget = false;
        added.text = text;
        return added;
    }

    private static Transform AddButton(Transform parent, string label, float x, float y, UnityAction onClick)
    {
        var button = Add<Image>(parent, label, x, y).gameObject.AddComponent<Button>();
        button.onClick.AddListener(() => Receive($"click {label}"));
        button.onClick.AddListener(onClick);
        return button.transform;
    }

    private void Awake()
    {
        var server = Environment.GetEnvironmentVariable("LOBBY_SERVER");
        Receive($"boot {Screen.width}x{Screen.height} region={Switch("--region")} server={server}");
        Application.targetFrameRate = 60;
        popupAt = Switch("--popup-at") is { } seconds ? int.Parse(seconds) : popupAt;
        plays = File.Exists(SaveFile) ? int.Parse(File.ReadAllText(SaveFile)) : 0;
        canvas = new GameObject("Canvas", typeof(Canvas), typeof(GraphicRaycaster)).transform;
        canvas.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
        greeting = AddLabel(canvas, "Greeting", 0, 250, "Nobody");
        score = AddLabel(canvas, "Score", 0, 180, $"Plays: {plays}");
        AddLabel(AddButton(canvas, "Play", 0, 100, () => score.text = $"Plays: {++plays}"), "Caption", 0, 0, "Go");
        Add<Image>(AddButton(canvas, "Card", 0, 20, () => { }), "Icon", 0, 0);
        Add<Image>(canvas, "Sound", 0, -60).gameObject.AddComponent<Toggle>();
        AddCommands();
    }

    private void AddCommands()
    {
        Bridge.Command("make_user", () =>
        {
            var id = Guid.NewGuid().ToString("N");
            Receive($"make {id}");
            return id;
        });
        Bridge.Command("delete_user", (string id) => Receive($"delete {id}"));
        Bridge.Command("sign_in", (string id) => { greeting.text = $"Hello, {id}"; });
        Bridge.Command("profile", () => new Dictionary<string, object> { ["level"] = 7, ["slot"] = 0 });
        Bridge.Command("is_even", (int number) => number % 2 == 0);
        Bridge.Command("mark", (string text) => Receive(text));
        Bridge.Command("complain", (string text) => Debug.LogError(text));
        Bridge.Command("popup", () => OpenPopup());
        Bridge.Command("popup_in", (float seconds) => { popupAt = Time.time + seconds; });
    }

    private void Update()
    {
        if (Time.time >= popupAt)
        {
            popupAt = float.PositiveInfinity;
            OpenPopup();
        }
    }

    private void OpenPopup()
    {
        var popup = Add<Image>(canvas, "DailyPopup(Clone)", 0, 0);
        popup.color = new Color(0, 0, 0, 0.5f);
        popup.rectTransform.sizeDelta = new Vector2(4000, 4000);
        AddButton(popup.transform, "Claim", -300, 0, () => AddButton(popup.transform, "Close", 300, 0, () => Destroy(popup.gameObject)));
    }

    private void OnApplicationQuit()
    {
        Directory.CreateDirectory(Application.persistentDataPath);
        File.WriteAllText(SaveFile, plays.ToString());
    }
}
