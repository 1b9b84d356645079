using System.Collections;
using UnityEngine;

namespace StateBridge.Samples.Tutorial
{
    /// <summary>A fight on the stage, at double speed, with one press of the attack button for each blow.</summary>
    internal static class Battle
    {
        const float BlowSeconds = 0.45f;

        public static IEnumerator Fight(TutorialGame game, Transform stage, string enemy, int blows)
        {
            var arena = Ui.Backdrop(stage, "Battle", Palette.Panel);
            Ui.Heading(arena, "EnemyName", enemy, 34, Palette.Text, new Box(0, 160, 600, 56));
            var gauge = Ui.Panel(arena, "Gauge", Palette.Night, new Box(0, 115, 400, 18));
            var health = Ui.Panel(gauge, "Health", Palette.Red, new Box(0, 0, 400, 18));
            var body = Ui.Panel(arena, "Enemy", Palette.Purple, new Box(0, 0, 90 + 14 * blows, 90 + 14 * blows));
            Ui.Panel(body, "Eye", Palette.Gold, new Box(-26, 16, 20, 20));
            Ui.Panel(body, "Eye", Palette.Gold, new Box(26, 16, 20, 20));
            var attack = Ui.Button(arena, "AttackButton", "Attack", Palette.Red, new Box(0, -145, 260, 70));
            attack.onClick.AddListener(() =>
            {
                game.CountAction();
                attack.interactable = false;
            });

            Time.timeScale = 2;
            for (var left = blows; left > 0; left--)
            {
                attack.interactable = true;
                yield return new WaitWhile(() => attack.interactable);
                yield return Ui.Animate(BlowSeconds, share =>
                {
                    body.anchoredPosition = new Vector2(24 * (1 - share) * Mathf.Sin(20 * share), 0);
                    health.localScale = new Vector3((left - share) / blows, 1, 1);
                });
            }

            Time.timeScale = 0.5f;
            yield return Ui.Animate(0.1f, share => body.localScale = Vector3.one * (1 - share));
            Time.timeScale = 1;
            Object.Destroy(arena.gameObject);
        }
    }
}
