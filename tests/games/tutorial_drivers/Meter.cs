using System;
using System.IO;
using StateBridge.Samples.Tutorial;
using UnityEngine;

/// <summary>
/// Counts the frames and actions of the tutorial's main loop, whoever plays it, and writes them to the file
/// TUTORIAL_MEASUREMENT. With TUTORIAL_DRIVER, that <see cref="Driver"/> plays on a fixed step and then quits.
/// Compile it together with the sample.
/// </summary>
internal sealed class Meter : MonoBehaviour
{
    public const int FramesPerSecond = 60;

    // Half an hour of play: only a driver that is stuck gets this far.
    const int FrameLimit = 30 * 60 * FramesPerSecond;

    readonly string driver = Environment.GetEnvironmentVariable("TUTORIAL_DRIVER");
    TutorialGame game;
    (int Frame, int Actions, double Clock)? start;

    [RuntimeInitializeOnLoadMethod]
    static void Boot() => DontDestroyOnLoad(new GameObject(nameof(Meter), typeof(Meter)));

    void Start()
    {
        game = FindAnyObjectByType<TutorialGame>();
        if (driver != null)
        {
            Time.captureDeltaTime = 1f / FramesPerSecond;
            Application.targetFrameRate = int.MaxValue;
            QualitySettings.vSyncCount = 0;
            Driver.Start(game, driver);
        }
    }

    void LateUpdate()
    {
        if (game.Phase == Phase.MainLoop)
        {
            start ??= (Time.frameCount, game.Actions, Time.realtimeSinceStartupAsDouble);
        }
        else if (game.Phase == Phase.FreePlay)
        {
            Report();
            End(0);
        }
        if (driver != null && Time.frameCount > FrameLimit)
        {
            Debug.LogError($"The driver is stuck in the phase {game.Phase}");
            End(1);
        }
    }

    void Report()
    {
        var (frame, actions, clock) = start.Value;
        File.WriteAllText(Environment.GetEnvironmentVariable("TUTORIAL_MEASUREMENT"), JsonUtility.ToJson(new Measurement
        {
            frames = Time.frameCount - frame,
            actions = game.Actions - actions,
            step = Time.captureDeltaTime,
            seconds = Time.realtimeSinceStartupAsDouble - clock,
        }));
    }

    void End(int exitCode)
    {
        enabled = false;
        if (driver != null)
        {
            Application.Quit(exitCode);
        }
    }

    [Serializable]
    sealed class Measurement
    {
        public int frames;
        public int actions;
        public float step;
        public double seconds;
    }
}
