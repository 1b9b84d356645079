using System;
using UnityEngine;

namespace StateBridge.Samples.Shop
{
    /// <summary>Asks before a purchase, then fades out slowly. Its buttons work until it is gone.</summary>
    internal sealed class ConfirmDialog : MonoBehaviour
    {
        const float FadeSeconds = 1.5f;

        CanvasGroup group;
        bool answered;
        bool confirmed;

        public event Action Confirmed;

        /// <summary>The dialog has faded out after a yes.</summary>
        public event Action ClosedAfterConfirming;

        public static ConfirmDialog Open(Transform canvas, string question)
        {
            var root = canvas.Node(nameof(ConfirmDialog)).Stretched().Painted(Widgets.Shade);
            var dialog = root.gameObject.AddComponent<ConfirmDialog>();
            dialog.group = root.gameObject.AddComponent<CanvasGroup>();
            var window = root.Node("Window").At(0, 0, 720, 280).Painted(Widgets.Card);
            window.Node("Question").At(0, 50, 680, 70).Label(question, 30, Widgets.Ink);
            window.Node("CancelButton").At(-130, -70, 220, 64).Button("Cancel", Widgets.Grey, () => dialog.answered = true);
            window.Node("ConfirmButton").At(130, -70, 220, 64).Button("Confirm", Widgets.Green, dialog.Confirm);
            return dialog;
        }

        void Confirm()
        {
            answered = true;
            confirmed = true;
            Confirmed?.Invoke();
        }

        void Update()
        {
            if (!answered)
            {
                return;
            }
            group.alpha -= Time.deltaTime / FadeSeconds;
            if (group.alpha <= 0)
            {
                Destroy(gameObject);
                if (confirmed)
                {
                    ClosedAfterConfirming?.Invoke();
                }
            }
        }
    }
}
