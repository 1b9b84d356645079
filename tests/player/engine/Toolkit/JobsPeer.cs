using Unity.Jobs.LowLevel.Unsafe;

namespace Simulation;

/// <summary>There are no worker threads, so text is measured on the main thread, whose index is 0.</summary>
[Supplies(typeof(JobsUtility), Ignored = "get_ThreadIndex get_IsExecutingJob")]
internal static class JobsPeer
{
    public static int ThreadIndexCount => 1;
}
