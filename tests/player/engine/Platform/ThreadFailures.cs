using System.Runtime.InteropServices;

namespace Simulation;

/// <summary>In Unity an exception that nobody catches is logged and ends its thread. Plain Mono would end the process.</summary>
internal static class ThreadFailures
{
    public static void Watch() => AppDomain.CurrentDomain.UnhandledException += (_, failure) =>
    {
        Debug.LogException((Exception)failure.ExceptionObject);
        if (!EngineCalls.OnMainThread)
        {
            mono_thread_exit();
        }
    };

    [DllImport("__Internal")]
    private static extern void mono_thread_exit();
}
