using System.Collections;
using StateBridge;
using StateBridge.Testing;
using UnityEngine;

/// <summary>Added to a sample: a person who clicks with the real mouse, and a frame that takes very long.</summary>
public static class Customer
{
    [RuntimeInitializeOnLoadMethod]
    private static void Boot()
    {
        Bridge.Command<string, IEnumerator>("person_clicks", Click);
        Bridge.Command("hang", (int seconds) => System.Threading.Thread.Sleep(seconds * 1000));
    }

    private static IEnumerator Click(string name)
    {
        SimulatedPlayer.MoveMouse(GameObject.Find(name).transform.position);
        foreach (var isDown in new[] { false, true, false, false })
        {
            SimulatedPlayer.SetMouseButton(0, isDown);
            yield return new WaitForSeconds(0.05f);
        }
    }
}
