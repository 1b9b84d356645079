using System;
using System.Threading;
using StateBridge;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

/// <summary>A screen with a button and a pad to hold, and commands that make the game misbehave.</summary>
public sealed class PortGame : MonoBehaviour
{
    private Transform canvas;
    private Action nextUpdate;

    [RuntimeInitializeOnLoadMethod]
    private static void Boot() => new GameObject("Game").AddComponent<PortGame>();

    private void Awake()
    {
        Debug.Log("booted");
        _ = new GameObject("EventSystem", typeof(EventSystem), typeof(StandaloneInputModule));
        canvas = new GameObject("Canvas", typeof(Canvas), typeof(GraphicRaycaster)).transform;
        canvas.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
        AddButton("Open", canvas, -300).onClick.AddListener(() => nextUpdate = OpenDialog);
        var pad = AddImage("Pad", canvas, 300).AddComponent<Pad>();

        Bridge.Command("open_later", (float seconds) => Invoke(nameof(OpenDialog), seconds));
        Bridge.Command("frame", () => Time.frameCount);
        Bridge.Command("step", (float seconds) => Time.captureDeltaTime = seconds);
        Bridge.Command("pacing", () => $"{Time.captureDeltaTime} {Application.targetFrameRate}");
        Bridge.Command("scale", (float scale, float later) =>
        {
            Time.timeScale = scale;
            pad.ScaleHalfway = later;
        });
        Bridge.Command("mark", () => pad.MarkedFrame = Time.frameCount);
        Bridge.Command("last_hold", () => pad.LastHold);
        Bridge.Command("hang", (int milliseconds) => Thread.Sleep(milliseconds));
        Bridge.Command("log", (string text) => Debug.Log(text));
        Bridge.Command("fail", (string text) => Debug.LogError(text));
        Bridge.Command("publish", (string key, string value) => Bridge.Publish(key, value));
        Bridge.Command<int, int, bool>("flood", Flood);
        Bridge.Command("break_bridge", (bool on) => BrokenLabel.IsBroken = on);
        AddObject("Label", canvas, 0).AddComponent<BrokenLabel>().raycastTarget = false;
    }

    private void Update()
    {
        nextUpdate?.Invoke();
        nextUpdate = null;
    }

    private void OpenDialog()
    {
        var dialog = AddImage("Dialog", canvas, 0);
        var opened = Time.frameCount;
        AddButton("Ok", dialog.transform, 0).onClick.AddListener(() =>
        {
            Debug.Log($"ok clicked after {Time.frameCount - opened} frames");
            Destroy(dialog);
        });
    }

    /// <summary>Logs from several threads, all within one frame.</summary>
    private static void Flood(int threads, int lines, bool errors)
    {
        var workers = new Thread[threads];
        for (var index = 0; index < threads; index++)
        {
            workers[index] = new Thread(() =>
            {
                for (var line = 0; line < lines; line++)
                {
                    Debug.unityLogger.Log(errors ? LogType.Error : LogType.Log, "flood " + new string('x', 200));
                }
            });
            workers[index].Start();
        }
        Array.ForEach(workers, worker => worker.Join());
    }

    private static GameObject AddObject(string name, Transform parent, float x)
    {
        var made = new GameObject(name, typeof(RectTransform));
        made.transform.SetParent(parent, false);
        ((RectTransform)made.transform).anchoredPosition = new Vector2(x, 0);
        return made;
    }

    private static GameObject AddImage(string name, Transform parent, float x) => AddObject(name, parent, x).AddComponent<Image>().gameObject;

    private static Button AddButton(string name, Transform parent, float x) => AddImage(name, parent, x).AddComponent<Button>();
}

/// <summary>Measures holds on the game's own clock.</summary>
public sealed class Pad : MonoBehaviour, IPointerDownHandler, IPointerUpHandler, IPointerClickHandler
{
    private double pressedAt = -1;

    public float ScaleHalfway { get; set; }

    public int MarkedFrame { get; set; }

    /// <summary>Its length, the length of its last frame, and the frames from the mark to its end.</summary>
    public double[] LastHold { get; private set; }

    public void OnPointerDown(PointerEventData eventData)
    {
        pressedAt = Time.timeAsDouble;
        Debug.Log("pad down");
    }

    public void OnPointerUp(PointerEventData eventData)
    {
        LastHold = new[] { Time.timeAsDouble - pressedAt, Time.deltaTime, Time.frameCount - MarkedFrame };
        pressedAt = -1;
        Debug.Log("pad up");
    }

    public void OnPointerClick(PointerEventData eventData) => Debug.Log("pad clicked");

    private void Update()
    {
        if (pressedAt >= 0 && ScaleHalfway > 0 && Time.timeAsDouble - pressedAt >= 0.5)
        {
            Time.timeScale = ScaleHalfway;
        }
    }
}

/// <summary>Throws inside the bridge, which reads every label.</summary>
public sealed class BrokenLabel : Text
{
    public static bool IsBroken { get; set; }

    public override string text
    {
        get => IsBroken ? throw new InvalidOperationException("this label is broken") : base.text;
        set => base.text = value;
    }
}
