using System.Diagnostics;
using Mono.Unix.Native;

namespace Simulation;

/// <summary>Holds frames to the rate that <c>vSyncCount</c> or else <c>targetFrameRate</c> asks for.</summary>
internal static class FramePacer
{
    public const int RefreshRate = 60;

    private static readonly Stopwatch Clock = new();
    private static readonly double Jitter = CommandLine.Number("-jitter", 0);
    private static readonly System.Random Chance = new((int)CommandLine.Number("-jitter-seed", 0));

    public static double Now => Clock.ElapsedTicks / (double)Stopwatch.Frequency;

    private static double Interval =>
        QualitySettingsPeer.vSyncCount > 0 ? QualitySettingsPeer.vSyncCount / (double)RefreshRate
        : ApplicationPeer.targetFrameRate > 0 ? 1.0 / ApplicationPeer.targetFrameRate
        : 0;

    public static void StartClock() => Clock.Start();

    /// <summary>How much longer than usual the next frame is to be: 1 without jitter.</summary>
    public static double NextStretch() => 1 + (Jitter * ((2 * Chance.NextDouble()) - 1));

    /// <summary>Returns the frame's time. A frame that is not late gets its planned time, so that steps are even.</summary>
    public static double WaitForNextFrame(double previous, double stretch)
    {
        var planned = previous + (Interval * stretch);
        var now = Now;
        if (now >= planned)
        {
            return now;
        }
        for (var left = planned - now; left > 0; left = planned - Now)
        {
            var span = new Timespec { tv_sec = (long)left, tv_nsec = (long)(left % 1 * 1e9) };
            // A signal may cut the sleep short, which the loop makes up for.
            _ = Syscall.nanosleep(ref span, ref span);
        }
        return planned;
    }
}
