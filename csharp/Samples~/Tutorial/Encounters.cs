using System;
using System.Collections;
using UnityEngine;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>The dialogs that a spin can bring up, and what each choice in them does.</summary>
    internal sealed class Encounters
    {
        readonly TutorialGame game;
        readonly Hud hud;
        readonly Transform canvas = Ui.Canvas("DialogCanvas", 100);
        readonly Dialog reward;
        readonly Dialog questReward;
        readonly Dialog gear;
        readonly Dialog rescue;
        readonly Dialog upgrade;
        readonly Dialog swap;

        public Encounters(TutorialGame game, Hud hud)
        {
            this.game = game;
            this.hud = hud;
            var templates = new GameObject("Templates", typeof(RectTransform)).transform;
            templates.gameObject.SetActive(false);
            reward = Dialog.Build(templates, "GotReward", "Reward", Palette.Blue, ("CloseButton", "Collect"));
            questReward = Dialog.Build(templates, "GotQuestReward", "Quest complete", Palette.Purple, ("CloseButton", "Collect"));
            gear = Dialog.Build(templates, "GetGearDialog", "New gear", Palette.Blue, ("EquipButton", "Equip"), ("SellButton", "Sell"));
            rescue = Dialog.Build(templates, "RescueDialog", "A cry for help", Palette.Red, ("RescueButton", "Rescue"));
            upgrade = Dialog.Build(templates, "UpgradeDialog", "The smith", Palette.Purple, ("UpgradeButton", "Upgrade"), ("CloseButton", "Later"));
            swap = Dialog.Build(templates, "SwapDialog", "A trader", Palette.Blue, ("SwapButton", "Swap"), ("KeepButton", "Keep"));
        }

        public IEnumerator Reward()
        {
            var coins = 10 * game.Dice.Next(3, 10);
            return Copy(reward).Show(game, $"You found {coins} coins.", _ => hud.Gain(coins: coins));
        }

        public IEnumerator QuestReward()
        {
            var coins = 50 * game.Dice.Next(2, 7);
            return Copy(questReward).Show(game, $"The village pays {coins} coins.", _ => hud.Gain(coins: coins));
        }

        /// <summary>Two dialogs at once, so that the lower one is ready but covered.</summary>
        public IEnumerator TwoRewards()
        {
            var lower = game.StartCoroutine(QuestReward());
            yield return Reward();
            yield return lower;
        }

        public IEnumerator Gear() => Copy(gear).Show(game, "An iron sword, worth 5 power.", choice =>
        {
            if (choice != 0)
            {
                hud.Gain(coins: 40);
                return;
            }
            if (game.Bug == Bug.Exception)
            {
                throw new InvalidOperationException("The hero has no slot for a sword");
            }
            hud.Gain(power: 5);
        });

        public IEnumerator Rescue()
        {
            var dialog = Copy(rescue);
            dialog.NeverCloses = game.Bug == Bug.StuckDialog;
            return dialog.Show(game, "A knight is stuck in a well.", _ => hud.Gain(power: 2));
        }

        public IEnumerator Upgrade() => Offer(upgrade, "Sharpen your blade for 100 coins?", price: 100, power: 8);

        public IEnumerator Swap() => Offer(swap, "Your shield for a better one?", price: 0, power: 3);

        IEnumerator Offer(Dialog template, string message, int price, int power) => Copy(template).Show(game, message, choice =>
        {
            if (choice == 0)
            {
                hud.Gain(-price, power);
            }
        });

        Dialog Copy(Dialog template) => UnityEngine.Object.Instantiate(template, canvas, false);
    }
}
