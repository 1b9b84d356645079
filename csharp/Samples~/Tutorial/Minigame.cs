using System.Collections;
using UnityEngine;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>Shows the <see cref="Wheel"/> until the player has won.</summary>
    internal static class Minigame
    {
        const string StopCommand = "stop_wheel";
        const int Pads = 12;
        const float Radius = 170;
        const float TurnsToGoal = 1.5f;

        public static IEnumerator Play(TutorialGame game)
        {
            var screen = Ui.Backdrop(Ui.Canvas("MinigameCanvas", 0), "Background", Palette.Night);
            var hint = Ui.Heading(screen, "Hint", "", 36, Palette.Text, new Box(0, 290, 1100, 60));
            var marker = BuildFace(screen);
            var trigger = Ui.Panel(screen, "SpinTrigger", Palette.Green, new Box(0, -285, 320, 80));
            Ui.Label(trigger, "Label", "Hold", 30, Palette.Text, new Box(0, 0, 320, 80));
            var wheel = trigger.gameObject.AddComponent<Wheel>();
            wheel.Pressed += game.CountAction;

            Bridge.Command(StopCommand, () => wheel.Stop());
            while (wheel.State != WheelState.Won)
            {
                hint.text = wheel.State == WheelState.Lost ? "Missed! Try again" : "Hold to spin, and land on gold";
                marker.anchoredPosition = OnRim(0.5f + TurnsToGoal * (float)(wheel.Seconds / Wheel.SecondsToGoal));
                yield return null;
            }
            Bridge.RemoveCommand(StopCommand);

            hint.text = "Jackpot!";
            marker.anchoredPosition = OnRim(0);
            game.Progress.coins += 700;
            yield return new WaitForSeconds(0.5f);
        }

        /// <summary>Returns the marker that runs round the face.</summary>
        static RectTransform BuildFace(Transform screen)
        {
            var face = Ui.Panel(screen, "Wheel", Palette.Panel, new Box(0, 15, 460, 460));
            for (var pad = 0; pad < Pads; pad++)
            {
                var color = pad == 0 ? Palette.Gold : pad % 2 == 0 ? Palette.Purple : Palette.Blue;
                var centre = OnRim((float)pad / Pads);
                Ui.Panel(face, "Pad", color, new Box(centre.x, centre.y, 58, 58));
            }
            Ui.Heading(face, "Prize", "700", 56, Palette.Gold, new Box(0, 0, 220, 90));
            return Ui.Panel(face, "Marker", Palette.Text, new Box(0, -Radius, 28, 28));
        }

        /// <summary>The point that lies so many turns clockwise from the top.</summary>
        static Vector2 OnRim(float turns) =>
            Radius * new Vector2(Mathf.Sin(turns * 2 * Mathf.PI), Mathf.Cos(turns * 2 * Mathf.PI));
    }
}
