using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.UI;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>The main loop: each spin leads to a battle or a dialog, in an order that the seed decides.</summary>
    internal sealed class Adventure
    {
        const int HighlightOrder = 11000;

        readonly TutorialGame game;
        readonly Hud hud;
        readonly Encounters encounters;

        public Adventure(TutorialGame game)
        {
            this.game = game;
            hud = new Hud(game);
            encounters = new Encounters(game, hud);
            hud.SpinButton.onClick.AddListener(() => hud.SpinButton.interactable = false);
        }

        public IEnumerator PlayLessons()
        {
            var lessons = ShuffledLessons();
            for (var index = 0; index < lessons.Count; index++)
            {
                hud.ShowGoal($"Lesson {index + 1}/{lessons.Count}");
                yield return Spin(() => false);
                yield return lessons[index]();
            }
        }

        public IEnumerator FightBoss()
        {
            hud.ShowGoal("Defeat the Rust Dragon");
            yield return Spin(() => false);
            yield return Battle.Fight(game, hud.Stage, "Rust Dragon", blows: 5);
            yield return encounters.QuestReward();
        }

        /// <summary>Dims the screen and lifts the auto-spin button above the dimmer, until it is pressed.</summary>
        public void UnlockAutoSpin()
        {
            var highlight = Ui.Canvas("HighlightCanvas", HighlightOrder - 1);
            var dimmer = Ui.Backdrop(highlight, "Dimmer", Palette.Shade);
            var note = Ui.Panel(dimmer, "Note", Palette.Raised, new Box(0, 30, 700, 200));
            Ui.Heading(note, "Title", "Tutorial complete!", 48, Palette.Gold, new Box(0, 35, 660, 80));
            Ui.Label(note, "Body", "Press Auto to spin by itself.", 26, Palette.Text, new Box(0, -45, 660, 50));

            var lifted = hud.AutoSpinButton.gameObject.AddComponent<Canvas>();
            lifted.overrideSorting = true;
            lifted.sortingOrder = HighlightOrder;
            lifted.gameObject.AddComponent<GraphicRaycaster>();
            hud.AutoSpinButton.onClick.AddListener(() =>
            {
                highlight.gameObject.SetActive(false);
                lifted.overrideSorting = false;
            });
        }

        public IEnumerator PlayFreely()
        {
            var automatic = false;
            hud.ShowGoal("Spin for coins");
            hud.AutoSpinButton.interactable = true;
            hud.AutoSpinButton.onClick.AddListener(() =>
            {
                automatic = !automatic;
                hud.AutoSpinButton.GetComponentInChildren<Text>().text = automatic ? "Stop" : "Auto";
            });
            while (true)
            {
                yield return Spin(() => automatic);
                hud.Gain(coins: game.Dice.Next(1, 10));
            }
        }

        IEnumerator Spin(Func<bool> unasked)
        {
            hud.SpinButton.interactable = true;
            yield return new WaitUntil(() => !hud.SpinButton.interactable || unasked());
            hud.SpinButton.interactable = false;
            yield return hud.SpinReels();
        }

        IEnumerator Skirmish()
        {
            yield return Battle.Fight(game, hud.Stage, "Slime", blows: 2);
            yield return encounters.Reward();
        }

        // With the boss, every order takes 65 clicks.
        List<Func<IEnumerator>> ShuffledLessons()
        {
            var kinds = new (Func<IEnumerator> Play, int Count)[]
            {
                (Skirmish, 5),
                (encounters.Reward, 4),
                (encounters.QuestReward, 3),
                (encounters.TwoRewards, 2),
                (encounters.Gear, 3),
                (encounters.Rescue, 2),
                (encounters.Upgrade, 2),
                (encounters.Swap, 2),
            };
            return kinds.SelectMany(kind => Enumerable.Repeat(kind.Play, kind.Count)).OrderBy(_ => game.Dice.Next()).ToList();
        }
    }
}
