namespace Simulation;

[Supplies(typeof(Component))]
internal class ComponentPeer : ObjectPeer
{
    public static readonly Comparison<ComponentPeer> ByWakingRank = (a, b) => a.WakingRank.CompareTo(b.WakingRank);

    [NonSerialized] public GameObjectPeer Owner;
    [NonSerialized] public long WakingRank;

    /// <summary>Whether the component is switched on and its object active.</summary>
    [NonSerialized] public bool IsRunning;
    private bool isSwitchedOn = true;

    public override GameObjectPeer Node => Owner;

    public override string Name
    {
        get => Owner.Name;
        set => Owner.Name = value;
    }

    public virtual int ExecutionOrder => int.MinValue;

    /// <summary>The <c>enabled</c> of behaviours, renderers and colliders.</summary>
    protected bool IsSwitchedOn
    {
        get => isSwitchedOn;
        set
        {
            isSwitchedOn = value;
            Refresh();
        }
    }

    public GameObject gameObject => (GameObject)Owner.Managed;

    public Transform transform => Owner.transform;

    public Component GetComponent(string name) => Owner.GetComponentByName(name);

    public int GetComponentIndex() => Owner.Components.IndexOf(this);

    public void GetComponentFastPath(Type type, IntPtr afterResult) => Owner.GetComponentFastPath(type, afterResult);

    public void GetComponentsForListInternal(Type type, object list) =>
        Owner.GetComponentsInternal(type, false, false, true, false, list);

    public void SendMessage(string name, object value, SendMessageOptions options) => Owner.SendMessage(name, value, options);

    public void SendMessageUpwards(string name, object value, SendMessageOptions options) =>
        Owner.SendMessageUpwards(name, value, options);

    public void BroadcastMessage(string name, object value, SendMessageOptions options) =>
        Owner.BroadcastMessage(name, value, options);

    /// <summary>Starts or stops the component if something that <see cref="IsRunning"/> depends on has changed.</summary>
    public virtual void Refresh()
    {
        var running = isSwitchedOn && !IsDying && Owner.activeInHierarchy;
        if (running != IsRunning)
        {
            IsRunning = running;
            OnRunningChanged();
        }
    }

    protected virtual void OnRunningChanged()
    {
    }

    protected override void OnDestroy()
    {
        Refresh();
        Owner.Components.Remove(this);
    }

    /// <summary>Keeps a list of the components of one kind that are running.</summary>
    protected void ListWhileRunning<T>(List<T> running) where T : ComponentPeer
    {
        if (IsRunning)
        {
            running.Add((T)this);
        }
        else
        {
            running.RemoveAt(running.LastIndexOf((T)this));
        }
    }
}

[Supplies(typeof(Behaviour))]
internal class BehaviourPeer : ComponentPeer
{
    public bool enabled
    {
        get => IsSwitchedOn;
        set => IsSwitchedOn = value;
    }

    public bool isActiveAndEnabled => IsRunning && Owner.activeInHierarchy;
}
