namespace Simulation;

[Supplies(typeof(Time))]
internal static class TimePeer
{
    private static double frameTime;
    private static double frameRealTime;
    private static double levelLoadTime;
    private static float frameDelta = 0.02f;
    private static float frameRealDelta = 0.02f;

    public static int frameCount { get; private set; }

    public static int renderedFrameCount => frameCount;

    /// <summary>A change shows from the next frame on. A negative value is ignored.</summary>
    public static float timeScale { get; set => field = value < 0 ? field : value; } = 1;

    public static float captureDeltaTime { get; set; }

    public static float fixedDeltaTime { get; set => field = Mathf.Clamp(value, 0.0001f, 10); } = 0.02f;

    public static float maximumDeltaTime { get => Mathf.Max(field, fixedDeltaTime); set; } = 1 / 3f;

    public static bool inFixedTimeStep { get; private set; }

    public static double fixedTimeAsDouble { get; private set; }

    public static double fixedUnscaledTimeAsDouble { get; private set; }

    public static float fixedUnscaledDeltaTime { get; private set; } = 0.02f;

    public static float smoothDeltaTime { get; private set; } = 0.02f;

    public static double timeAsDouble => inFixedTimeStep ? fixedTimeAsDouble : frameTime;

    public static double unscaledTimeAsDouble => inFixedTimeStep ? fixedUnscaledTimeAsDouble : frameRealTime;

    public static double timeSinceLevelLoadAsDouble => timeAsDouble - levelLoadTime;

    public static double realtimeSinceStartupAsDouble => FramePacer.Now;

    public static float deltaTime => inFixedTimeStep ? fixedDeltaTime : frameDelta;

    public static float unscaledDeltaTime => inFixedTimeStep ? fixedUnscaledDeltaTime : frameRealDelta;

    public static float time => (float)timeAsDouble;

    public static float unscaledTime => (float)unscaledTimeAsDouble;

    public static float fixedTime => (float)fixedTimeAsDouble;

    public static float fixedUnscaledTime => (float)fixedUnscaledTimeAsDouble;

    public static float timeSinceLevelLoad => (float)timeSinceLevelLoadAsDouble;

    public static float realtimeSinceStartup => (float)realtimeSinceStartupAsDouble;

    public static void MarkLevelLoad() => levelLoadTime = frameTime;

    public static void BeginFrame()
    {
        var stretch = FramePacer.NextStretch();
        var start = FramePacer.WaitForNextFrame(frameRealTime, stretch);
        var elapsed = start - frameRealTime;
        frameRealTime = start;
        frameRealDelta = (float)elapsed;
        frameCount++;

        // Game time starts with the first frame, however long start-up took.
        var step = captureDeltaTime > 0
            ? captureDeltaTime * stretch
            : frameCount == 1 ? fixedDeltaTime : Math.Min(elapsed, maximumDeltaTime);
        frameDelta = (float)(step * timeScale);
        frameTime += frameCount == 1 ? 0 : step * timeScale;
        smoothDeltaTime = Mathf.Lerp(smoothDeltaTime, frameDelta, 0.2f);
    }

    public static bool TryBeginFixedStep()
    {
        inFixedTimeStep = fixedTimeAsDouble + fixedDeltaTime <= frameTime;
        if (inFixedTimeStep)
        {
            fixedTimeAsDouble += fixedDeltaTime;
            var lag = timeScale > 0 ? (frameTime - fixedTimeAsDouble) / timeScale : 0;
            var realTime = Math.Max(fixedUnscaledTimeAsDouble, frameRealTime - lag);
            fixedUnscaledDeltaTime = (float)(realTime - fixedUnscaledTimeAsDouble);
            fixedUnscaledTimeAsDouble = realTime;
        }
        return inFixedTimeStep;
    }
}
