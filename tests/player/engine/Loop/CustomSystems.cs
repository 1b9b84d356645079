using System.Diagnostics;
using UnityEngine.LowLevel;

namespace Simulation;

/// <summary>Runs the systems that scripts add to the player loop, and adds up what they cost.</summary>
internal static class CustomSystems
{
    private static long ticks;

    public static long Calls { get; private set; }

    public static long Bytes { get; private set; }

    public static double Seconds => ticks / (double)Stopwatch.Frequency;

    public static void Run(PlayerLoopSystem.UpdateFunction system)
    {
        var calls = EngineCalls.Count;
        var bytes = GC.GetAllocatedBytesForCurrentThread();
        var start = Stopwatch.GetTimestamp();
        try
        {
            system();
        }
        catch (Exception failure)
        {
            UnityEngine.Debug.LogException(failure);
        }
        ticks += Stopwatch.GetTimestamp() - start;
        Bytes += GC.GetAllocatedBytesForCurrentThread() - bytes;
        Calls += EngineCalls.Count - calls;
    }
}
