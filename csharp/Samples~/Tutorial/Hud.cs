using System.Collections;
using System.Globalization;
using TMPro;
using UnityEngine;
using UnityEngine.UI;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>The main screen: coins and power above, the stage in the middle, the buttons below.</summary>
    internal sealed class Hud
    {
        static readonly Color[] Symbols = { Palette.Gold, Palette.Blue, Palette.Red, Palette.Green, Palette.Purple };

        readonly TutorialGame game;
        readonly TMP_Text coinLabel;
        readonly TMP_Text powerLabel;
        readonly Text goalLabel;
        readonly Image[] reels = new Image[3];

        public Hud(TutorialGame game)
        {
            this.game = game;
            var screen = Ui.Backdrop(Ui.Canvas("HudCanvas", 0), "Background", Palette.Night);
            var bar = Ui.Panel(screen, "TopBar", Palette.Panel, new Box(0, 320, 1280, 80));
            Ui.Panel(bar, "CoinIcon", Palette.Gold, new Box(-590, 0, 32, 32));
            coinLabel = Ui.Heading(bar, "CoinLabel", "", 32, Palette.Gold, new Box(-480, 0, 170, 56));
            goalLabel = Ui.Label(bar, "GoalLabel", "", 26, Palette.Muted, new Box(0, 0, 620, 56));
            powerLabel = Ui.Heading(bar, "PowerLabel", "", 32, Palette.Text, new Box(490, 0, 260, 56));

            Stage = Ui.Panel(screen, "Stage", Palette.Panel, new Box(0, 30, 820, 400));
            for (var index = 0; index < reels.Length; index++)
            {
                var reel = Ui.Panel(Stage, "Reel", Palette.Raised, new Box(250 * (index - 1), 0, 210, 300));
                reels[index] = Ui.Panel(reel, "Symbol", Symbols[index], new Box(0, 0, 120, 120)).GetComponent<Image>();
            }

            SpinButton = Ui.Button(screen, "SpinButton", "Spin", Palette.Green, new Box(0, -265, 320, 90));
            AutoSpinButton = Ui.Button(screen, "AutoSpinButton", "Auto", Palette.Purple, new Box(310, -265, 200, 90));
            foreach (var button in new[] { SpinButton, AutoSpinButton })
            {
                button.interactable = false;
                button.onClick.AddListener(game.CountAction);
            }
            Gain();
        }

        public Transform Stage { get; }
        public Button SpinButton { get; }
        public Button AutoSpinButton { get; }

        public void ShowGoal(string goal) => goalLabel.text = goal;

        public void Gain(int coins = 0, int power = 0)
        {
            var progress = game.Progress;
            progress.coins += coins;
            progress.power += power;
            coinLabel.text = progress.coins.ToString("N0", CultureInfo.InvariantCulture);
            powerLabel.text = $"Power <b>{progress.power}</b>";
            Bridge.Publish("coins", progress.coins);
            Bridge.Publish("power", progress.power);
        }

        public IEnumerator SpinReels()
        {
            var start = game.Dice.Next(Symbols.Length);
            return Ui.Animate(0.3f, share =>
            {
                for (var index = 0; index < reels.Length; index++)
                {
                    reels[index].color = Symbols[(start + (int)(share * (4 + 3 * index))) % Symbols.Length];
                }
            });
        }
    }
}
