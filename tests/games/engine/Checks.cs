using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using UnityEngine;

/// <summary>
/// Checks of the simulated player itself. <c>-check NAME</c> runs the coroutine of that name, logs
/// "passed NAME" if it reaches its end, and quits. A failed expectation is logged as an exception.
/// </summary>
public sealed partial class Checks : MonoBehaviour
{
    static string startUp = "";

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    static void BeforeScene() => startUp += " before-scene";

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
    static void Subsystems() => startUp += "subsystems";

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSplashScreen)]
    static void BeforeSplash() => startUp += " splash";

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.AfterAssembliesLoaded)]
    static void Assemblies() => startUp += " assemblies";

    [RuntimeInitializeOnLoadMethod]
    static void AfterScene()
    {
        startUp += " after-scene";
        DontDestroyOnLoad(new GameObject("Checks", typeof(Checks)));
    }

    IEnumerator Start()
    {
        var name = Environment.GetCommandLineArgs().SkipWhile(word => word != "-check").ElementAt(1);
        Application.logMessageReceived += (message, _, _) =>
        {
            if (message.Contains("Expected"))
            {
                Application.Quit(1);
            }
        };
        yield return typeof(Checks).GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(this, null);
        Debug.Log("passed " + name);
        Application.Quit();
    }

    static void Equal<T>(T expected, T actual) => Require(Equals(expected, actual), expected, actual);

    static void Near(double expected, double actual, double tolerance = 0.001) =>
        Require(Math.Abs(expected - actual) <= tolerance, expected, actual);

    static void Near(Vector3 expected, Vector3 actual) => Require(Vector3.Distance(expected, actual) < 0.02f, expected, actual);

    static void Require(bool holds, object expected, object actual)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"Expected {expected ?? "null"}, not {actual ?? "null"}");
        }
    }

    static IEnumerator Frames(int count)
    {
        for (var i = 0; i < count; i++)
        {
            yield return null;
        }
    }
}
