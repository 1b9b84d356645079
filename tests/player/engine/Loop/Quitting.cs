using Mono.Unix;
using Mono.Unix.Native;

namespace Simulation;

/// <summary>A clean quit, asked for by a script or a signal. It happens between frames, so a hung game ignores it.</summary>
internal static class Quitting
{
    private static UnixSignal[] signals;
    private static bool isRequested;

    public static int ExitCode { get; private set; }

    public static void WatchSignals() => signals = [new(Signum.SIGTERM), new(Signum.SIGINT)];

    public static void Request(int exitCode) => (isRequested, ExitCode) = (true, exitCode);

    /// <summary>Whether a quit was asked for and no script objects to it.</summary>
    public static bool IsAgreed()
    {
        foreach (var signal in signals)
        {
            isRequested |= signal.IsSet && signal.Reset();
        }
        if (!isRequested)
        {
            return false;
        }
        isRequested = false;
        MonoBehaviourPeer.OnActiveObjects().ForEach(script => script.Send(Message.OnApplicationQuit));
        return Application.Internal_ApplicationWantsToQuit();
    }

    public static void ShutDown()
    {
        Callbacks.Run(Application.Internal_ApplicationQuit);
        SceneManagerPeer.Listed.ToList().ForEach(scene => scene.Roots.DestroyAll());
        SceneManagerPeer.Persistent.Roots.DestroyAll();
        Callbacks.Run(PlayerPrefsPeer.Save);
    }
}
