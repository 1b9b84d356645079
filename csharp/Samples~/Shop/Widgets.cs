using TMPro;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.UI;

namespace StateBridge.Samples.Shop
{
    /// <summary>Builds in code what a project would keep in prefabs. Positions are from the middle of the parent.</summary>
    internal static class Widgets
    {
        public static readonly Color Paper = new Color32(244, 237, 223, 255);
        public static readonly Color Card = new Color32(255, 252, 245, 255);
        public static readonly Color Ink = new Color32(58, 44, 36, 255);
        public static readonly Color Gold = new Color32(245, 194, 66, 255);
        public static readonly Color Green = new Color32(38, 132, 92, 255);
        public static readonly Color Grey = new Color32(128, 116, 106, 255);
        public static readonly Color Shade = new Color32(30, 22, 18, 170);

        public static Transform Canvas(string name)
        {
            var root = new GameObject(name, typeof(Canvas), typeof(CanvasScaler), typeof(GraphicRaycaster));
            root.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
            var scaler = root.GetComponent<CanvasScaler>();
            scaler.uiScaleMode = CanvasScaler.ScaleMode.ScaleWithScreenSize;
            scaler.referenceResolution = new Vector2(1280, 720);
            scaler.screenMatchMode = CanvasScaler.ScreenMatchMode.Expand;
            return root.transform;
        }

        public static RectTransform Node(this Transform parent, string name)
        {
            var rect = new GameObject(name, typeof(RectTransform)).GetComponent<RectTransform>();
            rect.SetParent(parent, false);
            return rect;
        }

        public static RectTransform At(this RectTransform rect, float x, float y, float width, float height)
        {
            rect.anchoredPosition = new Vector2(x, y);
            rect.sizeDelta = new Vector2(width, height);
            return rect;
        }

        public static RectTransform Stretched(this RectTransform rect)
        {
            rect.anchorMin = Vector2.zero;
            rect.anchorMax = Vector2.one;
            return rect.At(0, 0, 0, 0);
        }

        public static RectTransform Painted(this RectTransform rect, Color color)
        {
            rect.gameObject.AddComponent<Image>().color = color;
            return rect;
        }

        public static TMP_Text Label(
            this RectTransform rect, string text, int size, Color color, TextAlignmentOptions alignment = TextAlignmentOptions.Center)
        {
            var label = rect.gameObject.AddComponent<TextMeshProUGUI>();
            label.alignment = alignment;
            label.fontSize = size;
            label.color = color;
            label.text = text;
            return label;
        }

        public static Button Button(this RectTransform rect, string caption, Color color, UnityAction onClick)
        {
            rect.Painted(color).Node("Caption").Stretched().Label(caption, 26, Card);
            var button = rect.gameObject.AddComponent<Button>();
            button.targetGraphic = rect.GetComponent<Image>();
            button.onClick.AddListener(onClick);
            return button;
        }

        /// <summary>Makes a vertical scroll view, and returns the parent for its rows.</summary>
        public static RectTransform ScrollView(this RectTransform rect)
        {
            var viewport = rect.Node("Viewport").Stretched().Painted(Paper);
            viewport.gameObject.AddComponent<RectMask2D>();

            var content = viewport.Node("Content");
            content.anchorMin = Vector2.up;
            content.anchorMax = Vector2.one;
            content.pivot = new Vector2(0.5f, 1);
            content.At(0, 0, 0, 0);
            var layout = content.gameObject.AddComponent<VerticalLayoutGroup>();
            layout.spacing = 10;
            layout.childControlWidth = true;
            layout.childControlHeight = false;
            layout.childForceExpandHeight = false;
            content.gameObject.AddComponent<ContentSizeFitter>().verticalFit = ContentSizeFitter.FitMode.PreferredSize;

            var scroll = rect.gameObject.AddComponent<ScrollRect>();
            scroll.viewport = viewport;
            scroll.content = content;
            scroll.horizontal = false;
            scroll.scrollSensitivity = 30;
            return content;
        }
    }
}
