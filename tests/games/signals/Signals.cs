using StateBridge;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.EventSystems;
using UnityEngine.UI;

/// <summary>
/// Plain colours that a picture can be judged by: a blue screen, which a green button at the top right turns red.
/// The other button has markup for a name, and logs it as an error.
/// </summary>
public sealed class Signals : MonoBehaviour
{
    private const string Markup =
        "<img src=x onerror=alert(1)><script>alert(2)</script> ]]> &lt; \" | **b** `c` [d](e) \u001b[2J\u0007\uffff";

    private Transform canvas;

    [RuntimeInitializeOnLoadMethod]
    private static void Boot() =>
        new GameObject("Signals", typeof(EventSystem), typeof(StandaloneInputModule), typeof(Signals));

    private void Awake()
    {
        canvas = new GameObject("Canvas", typeof(Canvas), typeof(GraphicRaycaster)).transform;
        canvas.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
        var background = AddImage("Background", Color.blue, new Rect(0, 0, 1, 1));
        AddButton("Switch", Color.green, new Rect(0.7f, 0.7f, 0.2f, 0.2f), () =>
        {
            background.color = Color.red;
            Debug.Log("switched to red");
        });
        AddButton($"Evil {Markup}", Color.white, new Rect(0.1f, 0.1f, 0.2f, 0.2f), () =>
        {
            Bridge.Publish(Markup, Markup);
            Debug.LogError($"{Markup}\n# heading\n[[ATTACHMENT|forged.png]]");
        });
    }

    private void AddButton(string label, Color color, Rect place, UnityAction onClick)
    {
        var button = AddImage(label, color, place).gameObject.AddComponent<Button>();
        button.transition = Selectable.Transition.None;
        button.onClick.AddListener(onClick);
    }

    private Image AddImage(string label, Color color, Rect place)
    {
        var image = new GameObject(label, typeof(RectTransform)).AddComponent<Image>();
        image.color = color;
        var rect = image.rectTransform;
        rect.SetParent(canvas, false);
        rect.anchorMin = place.min;
        rect.anchorMax = place.max;
        rect.sizeDelta = Vector2.zero;
        return image;
    }
}
