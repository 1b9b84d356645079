using System.Collections;
using System.Collections.Generic;
using System.Linq;
using StateBridge.Testing;
using TMPro;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;
using UnityEngine.InputSystem.UI;
using UnityEngine.UI;

public sealed partial class Checks
{
    static readonly Vector2 Centre = new(640, 360);

    static Canvas NewCanvas(RenderMode mode = RenderMode.ScreenSpaceOverlay)
    {
        if (EventSystem.current == null)
        {
            new GameObject("EventSystem").AddComponent<StandaloneInputModule>();
        }
        var canvas = new GameObject("Canvas", typeof(Canvas), typeof(GraphicRaycaster)).GetComponent<Canvas>();
        canvas.renderMode = mode;
        return canvas;
    }

    static T Put<T>(Component parent, string name, float x = 0, float y = 0) where T : Component =>
        Put(parent, new GameObject(name, typeof(RectTransform), typeof(T)), x, y).GetComponent<T>();

    static GameObject Put(Component parent, GameObject thing, float x, float y)
    {
        thing.transform.SetParent(parent.transform, false);
        ((RectTransform)thing.transform).anchoredPosition = new Vector2(x, y);
        return thing;
    }

    static string Hits(Vector2 point)
    {
        var hits = new List<RaycastResult>();
        EventSystem.current.RaycastAll(new PointerEventData(EventSystem.current) { position = point }, hits);
        return string.Join(" ", hits.Select(hit => hit.gameObject.name));
    }

    IEnumerator Raycasts()
    {
        var canvas = NewCanvas();
        var back = Put<Image>(canvas, "Back");
        var nested = Put<Canvas>(canvas, "Nested");
        nested.gameObject.AddComponent<GraphicRaycaster>();
        var front = Put<Image>(nested, "Front");
        Equal("", Hits(Centre));
        yield return Frames(2);
        Equal(("Front Back", ""), (Hits(Centre), Hits(Centre + new Vector2(60, 0))));
        back.transform.SetAsLastSibling();
        back.transform.Rotate(0, 0, 45);
        yield return null;
        Equal(("Back Front", "Back"), (Hits(Centre), Hits(Centre + new Vector2(60, 0))));

        canvas.gameObject.AddComponent<CanvasGroup>().alpha = 0.5f;
        nested.gameObject.AddComponent<CanvasGroup>().alpha = 0.5f;
        Near(0.25, front.canvasRenderer.GetInheritedAlpha());
        nested.enabled = false;
        yield return null;
        Equal((-1, "Back"), (front.depth, Hits(Centre)));
        (nested.enabled, canvas.enabled) = (true, false);
        yield return null;
        Equal((-1, ""), (front.depth, Hits(Centre)));
    }

    IEnumerator Layout()
    {
        var canvas = NewCanvas();
        var scaler = canvas.gameObject.AddComponent<CanvasScaler>();
        (scaler.uiScaleMode, scaler.referenceResolution) = (CanvasScaler.ScaleMode.ScaleWithScreenSize, new Vector2(640, 360));
        var column = Put<VerticalLayoutGroup>(canvas, "Column");
        (column.padding, column.childControlHeight, column.childControlWidth) = (new RectOffset(0, 0, 5, 5), true, true);
        column.gameObject.AddComponent<ContentSizeFitter>().verticalFit = ContentSizeFitter.FitMode.PreferredSize;
        var label = Put<Text>(column, "Label");
        (label.font, label.fontSize, label.text) =
            (Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf"), 20, "<b>wraps</b> in two");
        var pro = Put<TextMeshProUGUI>(canvas, "Pro");
        pro.text = "<b>Rich</b> text";
        yield return Frames(3);
        Equal((2, "Rich text"), (label.cachedTextGenerator.lineCount, pro.GetParsedText()));
        Near(56, ((RectTransform)column.transform).rect.height);
        Near(2, column.transform.lossyScale.x);

        Screen.SetResolution(720, 1280, false);
        yield return Frames(2);
        Near(new Vector3(360, 640), column.transform.position);
        Equal(new Rect(0, 0, 720, 1280), Screen.safeArea);
    }

    IEnumerator Controls()
    {
        var canvas = NewCanvas();
        var dropdown = Put(canvas, DefaultControls.CreateDropdown(default), 0, 200).GetComponent<Dropdown>();
        var field = Put(canvas, DefaultControls.CreateInputField(default), 0, 0).GetComponent<InputField>();
        var proField = Put(canvas, TMP_DefaultControls.CreateInputField(default), 0, -100).GetComponent<TMP_InputField>();
        var proDropdown = Put(canvas, TMP_DefaultControls.CreateDropdown(default), 300, 0).GetComponent<TMP_Dropdown>();
        foreach (var text in canvas.GetComponentsInChildren<Text>(true))
        {
            text.font = Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf");
        }
        field.contentType = InputField.ContentType.IntegerNumber;
        field.Select();
        yield return Frames(3);
        "4x2".ToList().ForEach(key => field.ProcessEvent(new Event { character = key }));
        field.ForceLabelUpdate();
        proField.Select();
        yield return Frames(3);
        proField.ProcessEvent(new Event { character = 'y' });
        proField.ForceLabelUpdate();
        Equal(("42", "y", true), (field.text, proField.text, proField.isFocused));

        dropdown.Show();
        yield return Frames(2);
        var item = GameObject.Find("Item 1: Option B");
        Equal(
            ("Blocker", true),
            (Hits(Vector2.one), Hits(item.transform.position).StartsWith("Item", System.StringComparison.Ordinal)));
        item.GetComponent<Toggle>().isOn = true;
        Equal(1, dropdown.value);
        proDropdown.Show();
        yield return Frames(2);
        Equal(true, proDropdown.IsExpanded);
    }

    IEnumerator Devices()
    {
        new GameObject("EventSystem").AddComponent<InputSystemUIInputModule>();
        var button = Put(NewCanvas(), DefaultControls.CreateButton(default), 0, 0).GetComponent<Button>();
        var clicks = 0;
        button.onClick.AddListener(() => clicks++);
        Equal((true, true), (Mouse.current.native, Keyboard.current.native));
        var (mouse, screen) = (InputSystem.AddDevice<Mouse>(), InputSystem.AddDevice<Touchscreen>());
        var (keys, pad) = (InputSystem.AddDevice<Keyboard>(), InputSystem.AddDevice<Gamepad>());
        var resting = new MouseState { position = Centre };
        IEnumerator Click() => Send(
            mouse, default, resting, new MouseState { position = Centre }.WithButton(MouseButton.Left), resting);
        yield return Frames(2);

        yield return Click();
        var touch = new TouchState { touchId = 1, position = Centre, phase = UnityEngine.InputSystem.TouchPhase.Began };
        var lifted = touch;
        lifted.phase = UnityEngine.InputSystem.TouchPhase.Ended;
        yield return Send(screen, touch, lifted);
        yield return Send(keys, new KeyboardState(Key.Enter), default);
        yield return Send(pad, new GamepadState(GamepadButton.South), default);
        Equal(4, clicks);

        Application.runInBackground = true;
        SimulatedPlayer.SetFocus(false);
        yield return Frames(2);
        yield return Click();
        Equal((4, false), (clicks, mouse.enabled));
        SimulatedPlayer.SetFocus(true);
        yield return Frames(2);
        InputSystem.settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
        SimulatedPlayer.SetFocus(false);
        yield return Frames(2);
        yield return Click();
        Equal(5, clicks);
    }

    static IEnumerator Send<T>(InputDevice device, params T[] states) where T : struct, IInputStateTypeInfo
    {
        foreach (var state in states)
        {
            InputSystem.QueueStateEvent(device, state);
            yield return Frames(2);
        }
    }
}
