using System;
using System.Collections;
using UnityEngine;
using UnityEngine.UI;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>A modal window that pops up, takes one choice and fades away.</summary>
    public sealed class Dialog : MonoBehaviour
    {
        const float OpeningSeconds = 0.18f;
        const float ClosingSeconds = 0.22f;

        bool chosen;

        public bool NeverCloses { get; set; }

        /// <summary>Builds an inactive dialog, to show or to copy. The first button is the one suggested.</summary>
        public static Dialog Build(
            Transform parent, string name, string title, Color accent, params (string Name, string Caption)[] buttons)
        {
            var root = Ui.Backdrop(parent, name, Palette.Shade);
            var window = Ui.Panel(root, "Window", Palette.Panel, new Box(0, 0, 640, 340));
            var header = Ui.Panel(window, "Header", accent, new Box(0, 130, 640, 80));
            Ui.Heading(header, "Title", title, 34, Palette.Text, new Box(0, 0, 600, 60));
            Ui.Label(window, "Body", "", 26, Palette.Text, new Box(0, 15, 600, 80));
            for (var index = 0; index < buttons.Length; index++)
            {
                var box = new Box(130 * (buttons.Length - 1) - 260 * index, -105, 230, 66);
                Ui.Button(window, buttons[index].Name, buttons[index].Caption, index == 0 ? Palette.Green : Palette.Raised, box);
            }
            root.gameObject.SetActive(false);
            root.gameObject.AddComponent<CanvasGroup>();
            return root.gameObject.AddComponent<Dialog>();
        }

        /// <summary>Runs until the dialog is destroyed. <paramref name="choose"/> gets the index of the button.</summary>
        public IEnumerator Show(TutorialGame game, string message, Action<int> choose)
        {
            gameObject.SetActive(true);
            var group = GetComponent<CanvasGroup>();
            var window = transform.Find("Window");
            window.Find("Body").GetComponent<Text>().text = message;
            var buttons = window.GetComponentsInChildren<Button>();
            foreach (var button in buttons)
            {
                button.onClick.AddListener(() =>
                {
                    game.CountAction();
                    Choose(Array.IndexOf(buttons, button), choose);
                });
            }

            group.interactable = false;
            yield return Ui.Animate(OpeningSeconds, share =>
            {
                group.alpha = share;
                window.localScale = Vector3.one * Mathf.SmoothStep(0.7f, 1, share);
            });
            group.interactable = true;
            yield return new WaitUntil(() => chosen);

            // As in many games, the buttons still take clicks while the dialog fades.
            yield return Ui.Animate(ClosingSeconds, share => group.alpha = 1 - share);
            Destroy(gameObject);
        }

        void Choose(int index, Action<int> choose)
        {
            if (chosen)
            {
                Debug.LogError($"{name} was answered twice");
            }
            else if (!NeverCloses)
            {
                chosen = true;
                choose(index);
            }
        }
    }
}
