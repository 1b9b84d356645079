namespace Simulation;

/// <summary>Brackets every bound extern, to count calls and to keep other threads out as a development build does.</summary>
internal static class EngineCalls
{
    [ThreadStatic]
    private static bool onMainThread;
    private static int depth;

    public static long Count { get; private set; }

    public static bool OnMainThread => onMainThread;

    public static void ClaimMainThread() => onMainThread = true;

    public static void EnterOnMainThread(string name)
    {
        if (!onMainThread)
        {
            throw new UnityException(name + " can only be called from the main thread.");
        }
        if (depth++ == 0)
        {
            Count++;
        }
    }

    public static void Enter()
    {
        if (onMainThread && depth++ == 0)
        {
            Count++;
        }
    }

    public static void Leave()
    {
        if (onMainThread)
        {
            depth--;
        }
    }
}
