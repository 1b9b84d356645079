using UnityEditor;
using UnityEngine;

namespace Simulation.Editor;

/// <summary>
/// Enters and leaves Play. <c>-noDomainReload</c> keeps the domain on entering, <c>-errorPause</c> pauses after a
/// frame with an error, and with <c>-unfocused</c> a frame runs only if one was queued.
/// </summary>
internal static class PlayMode
{
    private static volatile bool sawError;

    static PlayMode() => Application.logMessageReceivedThreaded +=
        (_, _, type) => sawError |= type is not (LogType.Log or LogType.Warning);

    /// <summary>Takes the next step of a change of mode. False if the domain must first be reloaded.</summary>
    public static bool Advance()
    {
        if (Kept.Take("entering"))
        {
            Enter();
        }
        else if (EditorApplication.isPlayingOrWillChangePlaymode && !EditorApplication.isPlaying)
        {
            Announce(PlayModeStateChange.ExitingEditMode);
            Kept.Set("entering", EditorApplication.isPlayingOrWillChangePlaymode);
            Kept.Set("reload", Kept.Is("entering") && !Kept.Is("-noDomainReload"));
            return false;
        }
        else if (!EditorApplication.isPlayingOrWillChangePlaymode && EditorApplication.isPlaying)
        {
            Announce(PlayModeStateChange.ExitingPlayMode);
            MonoBehaviourPeer.OnActiveObjects().ForEach(script => script.Send(Message.OnApplicationQuit));
            Quitting.ShutDown();
            Kept.Set("playing", false);
            EditorApplication.isPaused = false;
            Announce(PlayModeStateChange.EnteredEditMode);
        }
        return true;
    }

    public static bool RunFrame()
    {
        EditorApplication.isPaused |= sawError && EditorApplication.isPlaying && Kept.Is("-errorPause");
        sawError = false;
        var isDue = EditorApplication.isPaused ? Kept.Take("step") : Kept.Take("frame queued") || Focus.IsHeld;
        if (isDue && EditorApplication.isPlaying)
        {
            PlayerLoopPeer.RunFrame();
            return true;
        }
        return false;
    }

    private static void Enter()
    {
        Kept.Set("playing", true);
        sawError = false;
        var scene = BuildList.Open(Kept.Get("start scene") ?? "Untitled");
        SceneManagerPeer.Listed.Clear();
        SceneManagerPeer.Listed.Add(scene);
        SceneManagerPeer.Activate(scene);
        Start(RuntimeInitializeLoadType.SubsystemRegistration);
        Start(RuntimeInitializeLoadType.AfterAssembliesLoaded);
        Start(RuntimeInitializeLoadType.BeforeSplashScreen);
        Start(RuntimeInitializeLoadType.BeforeSceneLoad);
        SceneLoading.FinishFirstScene();
        Start(RuntimeInitializeLoadType.AfterSceneLoad);
        Announce(PlayModeStateChange.EnteredPlayMode);
    }

    private static void Start(RuntimeInitializeLoadType stage) =>
        Domain.Call<RuntimeInitializeOnLoadMethodAttribute>(hook => hook.loadType == stage);

    private static void Announce(PlayModeStateChange change)
    {
        Callbacks.Run(() => EditorApplication.Announce(change));
        Debug.Log("editor: " + change);
    }
}
