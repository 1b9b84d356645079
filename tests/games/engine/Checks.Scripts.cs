using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.SceneManagement;

public sealed class Recorder : MonoBehaviour
{
    public static readonly List<string> Calls = new();

    public Transform Inside;
    public Transform Outside;
    public List<int> Numbers;
    [NonSerialized] public int Unsaved;

    public static string Take()
    {
        var calls = string.Join(" ", Calls);
        Calls.Clear();
        return calls;
    }

    void Awake() => Calls.Add("Awake");

    void OnEnable() => Calls.Add("OnEnable");

    void Start() => Calls.Add("Start");

    void Update() => Calls.Add("Update");

    void LateUpdate() => Calls.Add("LateUpdate");

    void OnDisable() => Calls.Add("OnDisable");

    void OnDestroy() => Calls.Add("OnDestroy");

    public void Hear(string word) => Calls.Add(word);
}

[DefaultExecutionOrder(-5)]
public sealed class EarlyRecorder : MonoBehaviour
{
    void Update() => Recorder.Calls.Add("Early");
}

public sealed partial class Checks
{
    int fixedSteps;
    int ticks;

    void FixedUpdate() => fixedSteps++;

    void Tick() => ticks++;

    IEnumerator LifeCycle()
    {
        Equal("subsystems assemblies splash before-scene after-scene", startUp);
        yield return new WaitForEndOfFrame();
        var thing = new GameObject("Thing", typeof(Recorder), typeof(EarlyRecorder));
        Equal("Awake OnEnable", Recorder.Take());
        yield return new WaitForEndOfFrame();
        Equal("Start Early Update LateUpdate", Recorder.Take());
        thing.SendMessage(nameof(Recorder.Hear), "hello");
        thing.SetActive(false);
        thing.SetActive(true);
        Equal("hello OnDisable OnEnable", Recorder.Take());
        yield return null;
        Recorder.Take();
        Destroy(thing);
        Equal(true, thing != null);
        yield return new WaitForEndOfFrame();
        Equal("OnDisable OnDestroy", Recorder.Take());
        Equal(true, thing == null);
    }

    IEnumerator Clocks()
    {
        Application.targetFrameRate = -1;
        Time.captureDeltaTime = 0.01f;
        Time.timeScale = 4;
        yield return null;
        var (time, steps, frame) = (Time.timeAsDouble, fixedSteps, Time.frameCount);
        InvokeRepeating(nameof(Tick), 0.1f, 0.2f);
        yield return new WaitForSeconds(0.99f);
        Equal(25, Time.frameCount - frame);
        Near(1, Time.timeAsDouble - time);
        Near(50, fixedSteps - steps, 1);
        Equal(5, ticks);

        Time.timeScale = 0;
        yield return null;
        (time, steps) = (Time.timeAsDouble, fixedSteps);
        var real = Time.unscaledTimeAsDouble;
        yield return Frames(5);
        Equal((time, steps, true), (Time.timeAsDouble, fixedSteps, Time.unscaledTimeAsDouble > real));

        (Time.timeScale, Time.captureDeltaTime) = (1, 0);
        System.Threading.Thread.Sleep(400);
        yield return null;
        Near(Time.maximumDeltaTime, Time.deltaTime);
        Equal(true, Time.unscaledDeltaTime >= 0.4f);
    }

    /// <summary>A loaded machine can only make frames longer, so the shortest one shows the cap.</summary>
    IEnumerator Pacing()
    {
        foreach (var (vSync, target, interval) in new[] { (0, 60, 1 / 60f), (0, 20, 0.05f), (2, -1, 1 / 30f), (0, -1, 0) })
        {
            (QualitySettings.vSyncCount, Application.targetFrameRate) = (vSync, target);
            do
            {
                yield return null;
                Equal(true, Time.unscaledDeltaTime >= interval - 0.0001f);
            }
            while (Time.unscaledDeltaTime > interval + 0.005f);
        }
    }

    IEnumerator Async()
    {
        var done = Wait();
        yield return new WaitUntil(() => done.IsCompleted);
        Equal("GetName can only be called from the main thread.", done.Result);

        async Task<string> Wait()
        {
            await Awaitable.NextFrameAsync();
            await Awaitable.WaitForSecondsAsync(0.01f);
            await Awaitable.FixedUpdateAsync();
            await SceneManager.LoadSceneAsync("Next");
            var failure = await Task.Run(() => name).ContinueWith(task => task.Exception.InnerException.Message);
            Equal("Checks", name);
            return failure;
        }
    }

    IEnumerator Scenes()
    {
        var events = new List<string>();
        SceneManager.sceneLoaded += (scene, mode) => events.Add($"{scene.name}:{mode}");
        SceneManager.sceneUnloaded += scene => events.Add($"-{scene.name}");
        var doomed = new GameObject("Doomed");
        Equal(("Boot", "DontDestroyOnLoad", 1), (doomed.scene.name, gameObject.scene.name, SceneManager.sceneCount));

        SceneManager.LoadScene("Main");
        Equal(true, doomed != null);
        yield return null;
        Equal(true, doomed == null);
        yield return SceneManager.LoadSceneAsync("Extra", LoadSceneMode.Additive);
        var moved = new GameObject("Moved") { tag = "Player" };
        new GameObject("Child").transform.SetParent(moved.transform);
        SceneManager.MoveGameObjectToScene(moved, SceneManager.GetSceneByName("Extra"));
        Equal(moved, SceneManager.GetSceneAt(1).GetRootGameObjects().Single());
        Equal((moved, 2), (GameObject.FindWithTag("Player"), GameObject.Find("/Moved/Child").transform.hierarchyCount));
        yield return SceneManager.UnloadSceneAsync("Extra");
        Equal((true, "Main"), (moved == null, SceneManager.GetActiveScene().name));
        Equal("-Boot Main:Single Extra:Additive -Extra", string.Join(" ", events));
    }

    IEnumerator Cloning()
    {
        var template = new GameObject("Template");
        template.SetActive(false);
        template.transform.position = Vector3.up;
        var original = template.AddComponent<Recorder>();
        (original.Inside, original.Outside, original.Unsaved) = (new GameObject("Part").transform, transform, 7);
        original.Numbers = new List<int> { 1, 2 };
        original.Inside.SetParent(template.transform);
        transform.position = Vector3.right;

        var copy = Instantiate(original, transform);
        Equal(("Template(Clone)", copy.transform.GetChild(0), transform), (copy.name, copy.Inside, copy.Outside));
        Equal((0, 2, false, ""), (copy.Unsaved, copy.Numbers[1], copy.Numbers == original.Numbers, Recorder.Take()));
        Near(new Vector3(1, 1, 0), copy.transform.position);
        Near(Vector3.up, Instantiate(template, transform, true).transform.position);
        Near(Vector3.back, Instantiate(template, Vector3.back, Quaternion.identity, transform).transform.position);
        yield break;
    }
}
