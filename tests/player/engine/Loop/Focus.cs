using System.Threading;

namespace Simulation;

/// <summary>The window's focus. Without it, only a player that may run in the background runs frames.</summary>
internal static class Focus
{
    private const int PausedPollMilliseconds = 10;

    private static volatile bool wanted = !CommandLine.Has("-unfocused");
    private static bool isPaused;

    public static bool IsHeld { get; private set; } = wanted;

    public static void Request(bool focused) => wanted = focused;

    /// <summary>Tells scripts of any change, and says whether a frame is to run now.</summary>
    public static bool AllowsFrame()
    {
        if (IsHeld != wanted)
        {
            IsHeld = !IsHeld;
            TellScripts("OnApplicationFocus", IsHeld);
            Callbacks.Run(() => Application.InvokeFocusChanged(IsHeld));
        }
        if (isPaused != (!IsHeld && !ApplicationPeer.runInBackground))
        {
            isPaused = !isPaused;
            TellScripts("OnApplicationPause", isPaused);
        }
        if (isPaused)
        {
            Thread.Sleep(PausedPollMilliseconds);
        }
        return !isPaused;
    }

    private static void TellScripts(string message, bool value) =>
        MonoBehaviourPeer.OnActiveObjects().ForEach(script => script.Send(message, value));
}
