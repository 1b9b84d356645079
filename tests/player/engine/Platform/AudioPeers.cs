using UnityEngine.Audio;

namespace Simulation;

/// <summary>There are no clips, so nothing ever plays.</summary>
[Supplies(typeof(AudioSource), Ignored = "PlayHelper Play PlayOneShotHelper Stop Pause UnPause get_isPlaying")]
internal sealed class AudioSourcePeer : BehaviourPeer
{
    private float pitch = 1;

    public float volume { get; set; } = 1;

    public bool loop { get; set; }

    public bool mute { get; set; }

    public bool playOnAwake { get; set; } = true;

    public AudioResource resource { get; set; }

    public static float GetPitch(AudioSource source) => ((AudioSourcePeer)source.Peer()).pitch;

    public static void SetPitch(AudioSource source, float value) => ((AudioSourcePeer)source.Peer()).pitch = value;
}

[Supplies(typeof(AudioListener))]
internal static class AudioListenerPeer
{
    public static float volume { get; set; } = 1;

    public static bool pause { get; set; }
}
