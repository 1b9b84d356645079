using System.Collections.Generic;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace StateBridge.Samples.SelfTest
{
    /// <summary>Makes the UI that assumptions are tried on.</summary>
    internal static class Stage
    {
        public static Vector2 Centre => new Vector2(Screen.width, Screen.height) / 2;

        public static Transform Canvas(string name, int order)
        {
            var canvas = new GameObject(name, typeof(Canvas), typeof(GraphicRaycaster)).GetComponent<Canvas>();
            canvas.renderMode = RenderMode.ScreenSpaceOverlay;
            canvas.sortingOrder = order;
            return canvas.transform;
        }

        /// <summary>A square of 100 pixels, this far from the centre of its parent.</summary>
        public static Image Picture(Transform parent, string name = "Picture", Vector2 position = default)
        {
            var image = new GameObject(name, typeof(Image)).GetComponent<Image>();
            image.transform.SetParent(parent, false);
            image.rectTransform.sizeDelta = new Vector2(100, 100);
            image.rectTransform.anchoredPosition = position;
            return image;
        }

        /// <summary>The name of what a tap in the centre of the screen would hit.</summary>
        public static string Hit()
        {
            var hits = new List<RaycastResult>();
            EventSystem.current.RaycastAll(new PointerEventData(EventSystem.current) { position = Centre }, hits);
            return hits.Count == 0 ? null : hits[0].gameObject.name;
        }
    }
}
