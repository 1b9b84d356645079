using UnityEngine;

namespace StateBridge.Samples.Tutorial
{
    internal static class Palette
    {
        public static readonly Color Night = new Color32(22, 27, 46, 255);
        public static readonly Color Panel = new Color32(39, 48, 78, 255);
        public static readonly Color Raised = new Color32(62, 74, 112, 255);
        public static readonly Color Shade = new Color32(6, 8, 18, 190);
        public static readonly Color Text = new Color32(242, 244, 250, 255);
        public static readonly Color Muted = new Color32(170, 180, 208, 255);
        public static readonly Color Gold = new Color32(245, 194, 66, 255);
        public static readonly Color Green = new Color32(38, 146, 98, 255);
        public static readonly Color Blue = new Color32(56, 116, 214, 255);
        public static readonly Color Red = new Color32(204, 68, 78, 255);
        public static readonly Color Purple = new Color32(128, 86, 200, 255);
    }
}
