using System.Collections;
using UnityEngine;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>A story that takes its time, unless it is skipped.</summary>
    internal static class Opening
    {
        const float SecondsPerLine = 6;

        static readonly string[] Story =
        {
            "Long ago, a wheel ruled the fate of the land.",
            "Then the Rust Dragon came, and it turned no more.",
            "One hero has a thumb steady enough to start it.",
            "That hero is <color=#F5C242>you</color>.",
        };

        public static IEnumerator Play(TutorialGame game)
        {
            var screen = Ui.Backdrop(Ui.Canvas("OpeningCanvas", 0), "Background", Palette.Night);
            var band = Ui.Panel(screen, "Band", Palette.Panel, new Box(0, 0, 1280, 220));
            var subtitle = Ui.Heading(band, "Subtitle", "", 32, Palette.Text, new Box(0, 0, 1180, 80));
            var skipped = false;
            Ui.Button(screen, "SkipButton", "Skip", Palette.Raised, new Box(520, 300, 160, 60)).onClick.AddListener(() =>
            {
                game.CountAction();
                skipped = true;
            });

            for (var line = 0; line < Story.Length && !skipped; line++)
            {
                subtitle.text = Story[line];
                var until = Time.timeAsDouble + SecondsPerLine;
                yield return new WaitUntil(() => skipped || Time.timeAsDouble >= until);
            }
        }
    }
}
