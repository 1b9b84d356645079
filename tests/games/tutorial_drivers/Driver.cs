using System;
using System.Collections.Generic;
using System.Linq;
using StateBridge.Samples.Tutorial;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

/// <summary>
/// Plays the tutorial without the bridge. Every driver sees perfectly and makes two-frame clicks; they differ only in
/// how long they wait in the main loop. The oracle never waits. The others are models of outside tools, and could not
/// win the minigame, so the oracle takes them as far as the main loop.
/// </summary>
internal sealed class Driver
{
    const double PollSeconds = 0.5;
    const double SleepSeconds = 2;

    static readonly string[] Wanted =
    {
        "StartButton", "SkipButton", "SpinButton", "AttackButton", "EquipButton", "RescueButton", "UpgradeButton",
        "SwapButton", "CloseButton",
    };

    readonly TutorialGame game;
    readonly Hand hand;
    readonly HashSet<Dialog> answered = new();
    readonly List<RaycastResult> hits = new();

    Driver(TutorialGame game, Hand hand)
    {
        this.game = game;
        this.hand = hand;
    }

    public static void Start(TutorialGame game, string name)
    {
        var module = UnityEngine.Object.FindAnyObjectByType<StandaloneInputModule>();
        var hand = module.gameObject.AddComponent<Hand>();
        var driver = new Driver(game, hand);
        hand.Script = driver.Play(name switch
        {
            "oracle" => driver.Oracle,
            "poll" => driver.Poll,
            "shell-1.5" => () => driver.Shell(secondsPerCall: 1.5),
            "shell-0.1" => () => driver.Shell(secondsPerCall: 0.1),
            _ => throw new ArgumentException($"There is no driver \"{name}\"."),
        }).GetEnumerator();
        module.inputOverride = hand;
    }

    // Each element that a script yields is one frame.
    IEnumerable<object> Play(Func<IEnumerable<object>> turn)
    {
        while (game.Phase != Phase.FreePlay)
        {
            var script = game.Phase switch
            {
                Phase.Terms or Phase.Opening => Oracle(),
                Phase.Minigame => HoldWheel(),
                _ => turn(),
            };
            foreach (var frame in script)
            {
                yield return frame;
            }
        }
    }

    IEnumerable<object> Oracle() => Look() is { } button ? Click(button) : Frames(1);

    IEnumerable<object> Poll() =>
        Look() is { } button ? Click(button).Concat(Wait(PollSeconds).Skip(2)) : Wait(PollSeconds);

    /// <summary>One call to look and one to click, each taking effect as it ends.</summary>
    IEnumerable<object> Shell(double secondsPerCall)
    {
        foreach (var frame in Wait(secondsPerCall))
        {
            yield return frame;
        }
        var rest = Look() is { } button
            ? Wait(secondsPerCall).Concat(Click(button)).Concat(Wait(SleepSeconds))
            : Wait(PollSeconds);
        foreach (var frame in rest)
        {
            yield return frame;
        }
    }

    IEnumerable<object> HoldWheel()
    {
        yield return null;
        var wheel = UnityEngine.Object.FindAnyObjectByType<Wheel>();
        if (wheel == null || wheel.State != WheelState.Ready || !IsOnTop(wheel))
        {
            yield break;
        }
        hand.MoveTo(wheel);
        hand.Down = true;
        var pressedAt = Time.timeAsDouble;
        while (Time.timeAsDouble - pressedAt < Wheel.SecondsToGoal)
        {
            yield return null;
        }
        wheel.Stop();
        hand.Down = false;
    }

    IEnumerable<object> Click(Button button)
    {
        if (button.GetComponentInParent<Dialog>() is { } dialog)
        {
            answered.Add(dialog);
        }
        hand.MoveTo(button);
        hand.Down = true;
        yield return null;
        hand.Down = false;
        yield return null;
    }

    Button Look() => Selectable.allSelectablesArray
        .OfType<Button>()
        .Where(button => Wanted.Contains(button.name) && button.IsInteractable())
        .Where(button => !answered.Contains(button.GetComponentInParent<Dialog>()) && IsOnTop(button))
        .OrderBy(button => Array.IndexOf(Wanted, button.name))
        .FirstOrDefault();

    bool IsOnTop(Component target)
    {
        var events = EventSystem.current;
        events.RaycastAll(new PointerEventData(events) { position = target.transform.position }, hits);
        return hits.Count > 0 && hits[0].gameObject.transform.IsChildOf(target.transform);
    }

    static IEnumerable<object> Wait(double seconds) => Frames((int)Math.Round(seconds * Meter.FramesPerSecond));

    static IEnumerable<object> Frames(int count) => Enumerable.Repeat<object>(null, count);
}
