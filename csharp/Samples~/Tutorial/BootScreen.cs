using System.Collections;
using UnityEngine;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>The terms of service and, in development builds, a dialog that lies over them.</summary>
    internal static class BootScreen
    {
        public static IEnumerator Play(TutorialGame game)
        {
            var screen = Ui.Backdrop(Ui.Canvas("TitleCanvas", 0), "Background", Palette.Night);
            Ui.Heading(screen, "Title", "SPIN QUEST", 72, Palette.Gold, new Box(0, 240, 900, 110));
            if (!game.TermsAccepted)
            {
                ShowTerms(game, screen);
            }
            if (Debug.isDebugBuild)
            {
                yield return ShowRemoteConfig(game);
            }
            yield return new WaitUntil(() => game.TermsAccepted);
        }

        static void ShowTerms(TutorialGame game, Transform screen)
        {
            var terms = Ui.Panel(screen, "Terms", Palette.Panel, new Box(0, -40, 760, 340));
            Ui.Heading(terms, "Title", "Terms of service", 36, Palette.Text, new Box(0, 110, 700, 60));
            Ui.Label(terms, "Body", "By starting, you agree to have fun.", 26, Palette.Muted, new Box(0, 20, 700, 60));
            var y = game.Bug == Bug.OffScreen ? -900 : -100;
            Ui.Button(terms, "StartButton", "Start", Palette.Green, new Box(0, y, 260, 70)).onClick.AddListener(() =>
            {
                game.CountAction();
                game.TermsAccepted = true;
            });
        }

        static IEnumerator ShowRemoteConfig(TutorialGame game)
        {
            // What UnityWebRequest logs on a machine that is offline. No request is made.
            Debug.LogError("Curl error 6: Could not resolve host: config.example.com");

            var canvas = Ui.Canvas("RemoteConfigCanvas", 500);
            var dialog = Dialog.Build(canvas, "RemoteConfigDialog", "Remote config", Palette.Raised, ("CloseButton", "Close"));
            yield return dialog.Show(game, "Offline: using the defaults.", _ => { });
            Object.Destroy(canvas.gameObject);
        }
    }
}
