using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using StateBridge.Testing;
using UnityEngine;
using UnityEngine.LowLevel;

[Serializable]
public sealed class Saved
{
    public string Name = "a \"b\"";
    public float Ratio = 2;
    public List<int> Levels = new() { 1, 2 };
    public Vector2 Spot = new(0.5f, 1);
    public DayOfWeek Day = DayOfWeek.Monday;
    public Dictionary<int, int> Skipped = new();
}

public sealed partial class Checks
{
    IEnumerator Maths()
    {
        var turn = Quaternion.Euler(10, 20, 30);
        Near(new Vector3(10, 20, 30), turn.eulerAngles);
        Near(turn.eulerAngles, Quaternion.LookRotation(turn * Vector3.forward, turn * Vector3.up).eulerAngles);
        Near(Vector3.right, Quaternion.Euler(0, 90, 0) * Vector3.forward);
        Near(45, Quaternion.Slerp(Quaternion.identity, Quaternion.Euler(0, 0, 90), 0.5f).eulerAngles.z);
        transform.Rotate(0, 0, 90);
        transform.localScale = Vector3.one * 2;
        Near(new Vector3(0, 2, 0), transform.TransformPoint(Vector3.right));
        Near(Vector3.right, transform.worldToLocalMatrix.MultiplyPoint(new Vector3(0, 2, 0)));
        Near(0.25, AnimationCurve.Linear(0, 0, 2, 1).Evaluate(0.5f));
        Equal((true, Color.red), (ColorUtility.TryParseHtmlString("#f00", out var color), color));

        UnityEngine.Random.InitState(5);
        var rolls = Enumerable.Range(0, 200).Select(_ => UnityEngine.Random.Range(1, 7)).ToList();
        UnityEngine.Random.InitState(5);
        Equal((1, 6, rolls[0]), (rolls.Min(), rolls.Max(), UnityEngine.Random.Range(1, 7)));
        yield break;
    }

    IEnumerator Json()
    {
        Equal(
            @"{""Name"":""a \""b\"""",""Ratio"":2.0,""Levels"":[1,2],""Spot"":{""x"":0.5,""y"":1.0},""Day"":1}",
            JsonUtility.ToJson(new Saved()));
        var read = JsonUtility.FromJson<Saved>(
            JsonUtility.ToJson(new Saved { Name = "日本", Ratio = 0.1f, Day = DayOfWeek.Friday }, true));
        Equal(("日本", 0.1f, 2, DayOfWeek.Friday), (read.Name, read.Ratio, read.Levels[1], read.Day));
        yield break;
    }

    IEnumerator Launches()
    {
        PlayerPrefs.SetInt("launches", PlayerPrefs.GetInt("launches") + 1);
        PlayerPrefs.SetString("name", PlayerPrefs.GetString("name") + "é<");
        Application.quitting += () => Debug.Log("quitting");
        var wrongType = PlayerPrefs.GetFloat("launches", -1);
        Debug.Log(
            $"launch {PlayerPrefs.GetInt("launches")} {PlayerPrefs.GetString("name")} {wrongType} in {Application.persistentDataPath}");
        yield return new WaitUntil(() => false);
    }

    IEnumerator Logs()
    {
        var (onMain, anywhere) = (new List<string>(), new List<string>());
        Application.logMessageReceived += (message, trace, type) =>
            onMain.Add($"{type} {message} {trace.Contains("Checks:Fail")}");
        Application.logMessageReceivedThreaded += (message, _, _) => anywhere.Add(message);
        Invoke(nameof(Fail), 0);
        yield return Frames(2);
        var thread = new Thread(Fail);
        thread.Start();
        thread.Join();
        Debug.Assert(false, "untrue");
        Equal("Exception InvalidOperationException: text True|Assert untrue False", string.Join("|", onMain));
        Equal("InvalidOperationException: text|InvalidOperationException: text|untrue", string.Join("|", anywhere));
    }

    void Fail() => throw new InvalidOperationException("text");

    IEnumerator Unsupplied()
    {
        try
        {
            Debug.Log(RenderSettings.fog);
        }
        catch (NotImplementedException)
        {
            Debug.Log("swallowed");
        }
        yield break;
    }

    IEnumerator Costs()
    {
        var (own, readsName) = (gameObject, false);
        var loop = PlayerLoop.GetCurrentPlayerLoop();
        var system = new PlayerLoopSystem
        {
            type = typeof(Checks),
            updateDelegate = () => _ = readsName ? own.name.Length : own.transform.lossyScale.x,
        };
        loop.subSystemList = loop.subSystemList.Append(system).ToArray();
        PlayerLoop.SetPlayerLoop(loop);
        yield return Frames(3);

        var (calls, bytes) = (SimulatedPlayer.PluginEngineCalls, SimulatedPlayer.PluginBytes);
        yield return Frames(5);
        Equal((10L, 0L), (SimulatedPlayer.PluginEngineCalls - calls, SimulatedPlayer.PluginBytes - bytes));
        readsName = true;
        yield return null;
        Equal((true, true), (SimulatedPlayer.PluginBytes > bytes, SimulatedPlayer.PluginSeconds > 0));
    }

    IEnumerator Unfocused()
    {
        var frame = Time.frameCount;
        Application.focusChanged += focused =>
        {
            Equal(frame, Time.frameCount);
            ThreadPool.QueueUserWorkItem(_ =>
            {
                Thread.Sleep(100);
                SimulatedPlayer.SetFocus(true);
            });
        };
        SimulatedPlayer.SetFocus(false);
        yield return null;
        Equal((true, true), (Application.isFocused, Time.unscaledDeltaTime >= 0.1f));
    }
}
