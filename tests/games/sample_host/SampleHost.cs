using System;
using System.Collections;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

/// <summary>
/// A project that has imported samples. Its first scene is named HOST_SCENE, and has an object of its own if
/// HOST_OBJECT names one. It logs the canvases that have appeared after a few frames, and quits.
/// </summary>
internal sealed class SampleHost : MonoBehaviour
{
    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    static void Boot()
    {
        var scene = SceneManager.GetActiveScene();
        var wanted = Environment.GetEnvironmentVariable("HOST_SCENE");
        if (wanted != scene.name)
        {
            SceneManager.SetActiveScene(SceneManager.CreateScene(wanted));
        }
        if (Environment.GetEnvironmentVariable("HOST_OBJECT") is { } name)
        {
            _ = new GameObject(name);
        }
        DontDestroyOnLoad(new GameObject(nameof(SampleHost), typeof(SampleHost)));
    }

    IEnumerator Start()
    {
        while (Time.frameCount < 5)
        {
            yield return null;
        }
        var canvases = FindObjectsByType<Canvas>(FindObjectsSortMode.None).Select(canvas => canvas.name);
        Debug.Log($"Canvases: [{string.Join(", ", canvases.OrderBy(name => name, StringComparer.Ordinal))}]");
        Application.Quit();
    }
}
