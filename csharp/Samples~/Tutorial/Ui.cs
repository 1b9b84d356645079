using System;
using System.Collections;
using TMPro;
using UnityEngine;
using UnityEngine.UI;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>A centre and a size, from the middle of the parent, on a screen of 1280 by 720.</summary>
    internal readonly struct Box
    {
        public readonly Vector2 Centre;
        public readonly Vector2 Size;

        public Box(float x, float y, float width, float height)
        {
            Centre = new Vector2(x, y);
            Size = new Vector2(width, height);
        }
    }

    /// <summary>Builds in code what a project would keep in scenes and prefabs.</summary>
    internal static class Ui
    {
#if UNITY_2022_2_OR_NEWER
        const string BuiltInFont = "LegacyRuntime.ttf";
#else
        const string BuiltInFont = "Arial.ttf";
#endif

        /// <summary>Makes an overlay canvas in the active scene.</summary>
        public static Transform Canvas(string name, int sortingOrder)
        {
            var canvas = new GameObject(name, typeof(RectTransform)).AddComponent<Canvas>();
            canvas.renderMode = RenderMode.ScreenSpaceOverlay;
            canvas.sortingOrder = sortingOrder;
            var scaler = canvas.gameObject.AddComponent<CanvasScaler>();
            scaler.uiScaleMode = CanvasScaler.ScaleMode.ScaleWithScreenSize;
            scaler.referenceResolution = new Vector2(1280, 720);
            scaler.screenMatchMode = CanvasScaler.ScreenMatchMode.Expand;
            canvas.gameObject.AddComponent<GraphicRaycaster>();
            return canvas.transform;
        }

        /// <summary>Fills the parent, and takes the taps meant for anything behind it.</summary>
        public static Transform Backdrop(Transform parent, string name, Color color)
        {
            var rect = Panel(parent, name, color, default);
            rect.anchorMin = Vector2.zero;
            rect.anchorMax = Vector2.one;
            return rect;
        }

        public static RectTransform Panel(Transform parent, string name, Color color, Box box)
        {
            var image = Add<Image>(parent, name, box);
            image.color = color;
            return image.rectTransform;
        }

        public static Text Label(Transform parent, string name, string text, int size, Color color, Box box)
        {
            var label = Add<Text>(parent, name, box);
            label.font = Resources.GetBuiltinResource<Font>(BuiltInFont);
            label.alignment = TextAnchor.MiddleCenter;
            label.fontSize = size;
            label.color = color;
            label.text = text;
            return label;
        }

        public static TMP_Text Heading(Transform parent, string name, string text, int size, Color color, Box box)
        {
            var label = Add<TextMeshProUGUI>(parent, name, box);
            label.alignment = TextAlignmentOptions.Center;
            label.fontSize = size;
            label.color = color;
            label.text = text;
            return label;
        }

        public static Button Button(Transform parent, string name, string caption, Color color, Box box)
        {
            var face = Panel(parent, name, color, box);
            Label(face, "Label", caption, 26, Palette.Text, new Box(0, 0, box.Size.x, box.Size.y));
            var button = face.gameObject.AddComponent<Button>();
            button.targetGraphic = face.GetComponent<Image>();
            return button;
        }

        /// <summary>Calls <paramref name="show"/> each frame with a share that reaches 1 after that much game time.</summary>
        public static IEnumerator Animate(float seconds, Action<float> show)
        {
            for (var elapsed = 0f; elapsed < seconds; elapsed += Time.deltaTime)
            {
                show(elapsed / seconds);
                yield return null;
            }
            show(1);
        }

        static T Add<T>(Transform parent, string name, Box box) where T : Component
        {
            var rect = new GameObject(name, typeof(RectTransform)).GetComponent<RectTransform>();
            rect.SetParent(parent, false);
            rect.anchoredPosition = box.Centre;
            rect.sizeDelta = box.Size;
            return rect.gameObject.AddComponent<T>();
        }
    }
}
