using Unity.Profiling.LowLevel.Unsafe;
using UnityEngine.Profiling;

namespace Simulation;

/// <summary>No profiler or Editor is ever attached.</summary>
[Supplies(typeof(Profiler), Ignored = "BeginSampleImpl EndSample get_supported get_enabled")]
[Supplies(typeof(ProfilerUnsafeUtility), Ignored =
    "CreateMarker CreateMarker_Unsafe CreateCategory SetMarkerMetadata BeginSample EndSample Internal_BeginWithObject")]
[Supplies(typeof(UISystemProfilerApi), Ignored = "BeginSample EndSample AddMarker")]
[Supplies(typeof(PlayerConnectionInternal), Ignored = "Initialize IsConnected RegisterInternal UnregisterInternal")]
internal static class ProfilerPeer
{
    public static long GetMonoUsedSizeLong() => GC.GetTotalMemory(false);

    public static long GetTotalAllocatedMemoryLong() => Environment.WorkingSet;

    public static long GetMonoHeapSizeLong() => GC.GetTotalMemory(false);
}
