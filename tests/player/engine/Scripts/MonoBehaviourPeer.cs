using System.Reflection;

namespace Simulation;

[Supplies(typeof(MonoBehaviour), Ignored = "OnCancellationTokenCreated")]
internal sealed class MonoBehaviourPeer : BehaviourPeer
{
    /// <summary>Rises each time that the script stops, which retires its entries in the update lists.</summary>
    [NonSerialized] public int Generation;
    [NonSerialized] public ScriptType Script;
    [NonSerialized] public List<CoroutinePeer> Coroutines;
    [NonSerialized] private bool saidFarewell;

    public override int ExecutionOrder => Script.ExecutionOrder;

    public bool useGUILayout { get; set; } = true;

    [field: NonSerialized]
    public bool didAwake { get; private set; }

    [field: NonSerialized]
    public bool didStart { get; private set; }

    public static List<MonoBehaviourPeer> OnActiveObjects() =>
    [
        .. ObjectClass.InstancesOf(typeof(MonoBehaviour))
            .Cast<MonoBehaviourPeer>()
            .Where(script => script.Owner.activeInHierarchy)
            .OrderBy(script => script.ExecutionOrder),
    ];

    public static bool IsObjectMonoBehaviour(Object target) => target.Peer().Managed is MonoBehaviour;

    public static void InvokeDelayed(MonoBehaviour self, string name, float delay, float period) =>
        Invocations.Add(self.Peer(), name, delay, period);

    public static void CancelInvoke(MonoBehaviour self, string name) => Invocations.Cancel(self.Peer(), name);

    public static void Internal_CancelInvokeAll(MonoBehaviour self) => Invocations.Cancel(self.Peer(), null);

    public static bool IsInvoking(MonoBehaviour self, string name) => Invocations.IsPending(self.Peer(), name);

    public static bool Internal_IsInvokingAll(MonoBehaviour self) => Invocations.IsPending(self.Peer(), null);

    public string GetScriptClassName() => Managed.GetType().Name;

    public Coroutine StartCoroutineManaged2(IEnumerator routine) => CoroutinePeer.Start(this, routine, null);

    public Coroutine StartCoroutineManaged(string name, object value)
    {
        if (Call(name, value, out _) is IEnumerator routine)
        {
            return CoroutinePeer.Start(this, routine, name);
        }
        LogPeer.Error($"Coroutine '{name}' couldn't be started!");
        return null;
    }

    public void StopCoroutineManaged(Coroutine handle) => ((CoroutinePeer)Handles.Target(handle.m_Ptr)).Stop();

    public void StopCoroutineFromEnumeratorManaged(IEnumerator routine) =>
        Coroutines?.Find(running => running.Routine == routine)?.Stop();

    public void StopCoroutine(string name) =>
        Coroutines?.FindAll(running => running.Name == name).ForEach(running => running.Stop());

    public void StopAllCoroutines()
    {
        while (Coroutines?.Count > 0)
        {
            Coroutines[Coroutines.Count - 1].Stop();
        }
    }

    public void Construct()
    {
        Script = ScriptType.Of(Managed.GetType());
        Callbacks.Invoke(Script.Constructor, Managed);
    }

    public void Send(Message message)
    {
        if (Script[message] is { } method && IsAlive)
        {
            StartIfCoroutine(Callbacks.Invoke(method, Managed), method.Name);
        }
    }

    /// <summary>Returns whether the script has such a method.</summary>
    public bool Send(string name, object value)
    {
        StartIfCoroutine(Call(name, value, out var method), name);
        return method != null;
    }

    public void StartOnce()
    {
        if (IsRunning && !didStart)
        {
            didStart = true;
            Send(Message.Start);
        }
    }

    /// <summary>Sends OnDestroy, which only a script that has woken receives.</summary>
    public void SayFarewell()
    {
        if (didAwake && !saidFarewell)
        {
            saidFarewell = true;
            Callbacks.Run(((MonoBehaviour)Managed).RaiseCancellation);
            Send(Message.OnDestroy);
        }
    }

    public override void Refresh()
    {
        if (Owner.activeInHierarchy && !didAwake && !IsDying)
        {
            didAwake = true;
            Send(Message.Awake);
        }
        base.Refresh();
        if (!Owner.activeInHierarchy)
        {
            StopAllCoroutines();
        }
    }

    protected override void OnRunningChanged()
    {
        if (IsRunning)
        {
            ScriptUpdates.Add(this);
            Send(Message.OnEnable);
        }
        else
        {
            Generation++;
            Send(Message.OnDisable);
        }
    }

    protected override void OnDestroy()
    {
        Refresh();
        SayFarewell();
        StopAllCoroutines();
        base.OnDestroy();
    }

    private object Call(string name, object value, out MethodInfo method)
    {
        var (bare, withValue) = (Script.Method(name, 0), Script.Method(name, 1));
        method = !IsAlive ? null : value == null ? bare ?? withValue : withValue ?? bare;
        return Callbacks.Invoke(method, Managed, method == withValue ? [value] : null);
    }

    private void StartIfCoroutine(object result, string name)
    {
        if (result is IEnumerator routine && IsAlive)
        {
            CoroutinePeer.Start(this, routine, name);
        }
    }
}
