using System.Collections.Generic;
using StateBridge;
using StateBridge.Testing;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.InputSystem.UI;
using UnityEngine.UIElements;
using FontAsset = UnityEngine.TextCore.Text.FontAsset;

/// <summary>Builds UI Toolkit screens on command, and records what they receive. There is no theme, so styles are inline.</summary>
public sealed partial class ToolkitGame : MonoBehaviour
{
    private readonly List<string> received = new List<string>();
    private readonly List<Object> made = new List<Object>();
    private VisualElement root;
    private UIDocument menu;

    [RuntimeInitializeOnLoadMethod]
    private static void Boot() => new GameObject("Game").AddComponent<ToolkitGame>();

    private void Awake()
    {
        Bridge.Command("event_system", (string module) =>
        {
            var type = module == "standalone" ? typeof(StandaloneInputModule) : typeof(InputSystemUIInputModule);
            _ = new GameObject("EventSystem", typeof(EventSystem), type);
        });
        Bridge.Command("focus", (bool on) => SimulatedPlayer.SetFocus(on));
        Bridge.Command("time_scale", (float scale) => Time.timeScale = scale);
        Bridge.Command<string>("build", Build);
        Bridge.Command<string>("change", Change);
        Bridge.Command("received", () =>
        {
            var all = string.Join("|", received);
            received.Clear();
            return all;
        });
        Bridge.Command("measure", () => { StartCoroutine(Measure()); });
    }

    /// <summary>Logs what the bridge costs in 60 frames, once it has settled.</summary>
    private static System.Collections.IEnumerator Measure()
    {
        for (var frame = 0; frame < 45; frame++)
        {
            yield return null;
        }
        var (quiet, calls) = (0, SimulatedPlayer.PluginEngineCalls);
        for (var frame = 0; frame < 60; frame++)
        {
            var bytes = SimulatedPlayer.PluginBytes;
            yield return null;
            quiet += SimulatedPlayer.PluginBytes == bytes ? 1 : 0;
        }
        Debug.Log($"measured {quiet} {SimulatedPlayer.PluginEngineCalls - calls}");
    }

    private void Clear()
    {
        made.ForEach(DestroyImmediate);
        made.Clear();
        received.Clear();
        menu = AddDocument("Menu", 0);
        root = menu.rootVisualElement;
    }

    private UIDocument AddDocument(string title, int order, PanelSettings settings = null)
    {
        if (!settings)
        {
            settings = ScriptableObject.CreateInstance<PanelSettings>();
            settings.name = title + " Settings";
            settings.scaleMode = PanelScaleMode.ConstantPixelSize;
            settings.sortingOrder = order;
        }
        var document = new GameObject(title).AddComponent<UIDocument>();
        made.Add(document.gameObject);
        document.panelSettings = settings;
        Style(document.rootVisualElement);
        return document;
    }

    private static void Style(VisualElement top)
    {
        top.StretchToParentSize();
        top.style.unityFontDefinition = FontDefinition.FromSDFFont(Resources.Load<FontAsset>("Simulated Font"));
        top.style.fontSize = 20;
    }

    private static T Put<T>(VisualElement parent, T element, string title, float x, float y, float width = 200, float height = 50)
        where T : VisualElement
    {
        element.name = title;
        element.style.position = Position.Absolute;
        (element.style.left, element.style.top) = (x, y);
        (element.style.width, element.style.height) = (width, height);
        parent.Add(element);
        return element;
    }

    private static VisualElement Box(VisualElement parent, string title, float x, float y, float width, float height)
    {
        var box = Put(parent, new VisualElement(), title, x, y, width, height);
        box.style.backgroundColor = Color.gray;
        return box;
    }

    private Button AddButton(VisualElement parent, string title, float x, float y)
    {
        return Put(parent, new Button(() => received.Add(title)) { text = title.ToUpperInvariant() }, title, x, y);
    }

    private T AddField<T, TValue>(T field, string title, float y)
        where T : BaseField<TValue>
    {
        Put(root, field, title, 100, y, 400).style.flexDirection = FlexDirection.Row;
        field.Q(className: BaseField<TValue>.inputUssClassName).style.flexGrow = 1;
        field.Q(className: BaseField<TValue>.inputUssClassName).Query<TextElement>().ForEach(text => text.style.flexGrow = 1);
        field.RegisterValueChangedCallback(change =>
        {
            if (change.target == field)
            {
                received.Add($"{title}={change.newValue}");
            }
        });
        return field;
    }

    private void AddCanvasButton(string title, int order, Vector2 size)
    {
        var canvas = new GameObject("Canvas", typeof(Canvas), typeof(UnityEngine.UI.GraphicRaycaster)).GetComponent<Canvas>();
        made.Add(canvas.gameObject);
        canvas.renderMode = RenderMode.ScreenSpaceOverlay;
        canvas.sortingOrder = order;
        var image = new GameObject(title).AddComponent<UnityEngine.UI.Image>();
        image.transform.SetParent(canvas.transform, false);
        image.rectTransform.sizeDelta = size;
        image.gameObject.AddComponent<UnityEngine.UI.Button>().onClick.AddListener(() => received.Add(title));
    }
}
