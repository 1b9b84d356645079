namespace Simulation;

/// <summary>The running scripts that have one of the per-frame messages, in execution order.</summary>
internal sealed class ScriptUpdates(Message message)
{
    public static readonly ScriptUpdates Fixed = new(Message.FixedUpdate);
    public static readonly ScriptUpdates Normal = new(Message.Update);
    public static readonly ScriptUpdates Late = new(Message.LateUpdate);

    private static readonly List<MonoBehaviourPeer> Unstarted = [];
    private static readonly Predicate<Entry> IsRetired = entry => entry.Generation != entry.Script.Generation;

    private readonly List<Entry> entries = [];

    /// <summary>Scripts that were enabled since the last pass began. They do not join a pass that is under way.</summary>
    private readonly List<Entry> arrivals = [];

    public static void Add(MonoBehaviourPeer script)
    {
        if (!script.didStart)
        {
            Unstarted.Add(script);
        }
        Fixed.Enlist(script);
        Normal.Enlist(script);
        Late.Enlist(script);
    }

    public static void StartNewScripts()
    {
        while (Unstarted.Count > 0)
        {
            var batch = Unstarted.OrderBy(script => script.ExecutionOrder).ToList();
            Unstarted.Clear();
            batch.ForEach(script => script.StartOnce());
        }
    }

    public void Run()
    {
        StartNewScripts();
        AdmitArrivals();
        var anyRetired = false;
        foreach (var entry in entries)
        {
            if (entry.Generation == entry.Script.Generation)
            {
                Callbacks.Run(entry.Call);
            }
            else
            {
                anyRetired = true;
            }
        }
        if (anyRetired)
        {
            entries.RemoveAll(IsRetired);
        }
    }

    private void Enlist(MonoBehaviourPeer script)
    {
        if (script.Script[message] is { } method && method.ReturnType == typeof(void))
        {
            arrivals.Add(new Entry(script, (Action)method.CreateDelegate(typeof(Action), script.Managed)));
        }
    }

    private void AdmitArrivals()
    {
        foreach (var arrival in arrivals)
        {
            var index = entries.Count;
            while (index > 0 && entries[index - 1].Script.ExecutionOrder > arrival.Script.ExecutionOrder)
            {
                index--;
            }
            entries.Insert(index, arrival);
        }
        arrivals.Clear();
    }

    private sealed class Entry(MonoBehaviourPeer script, Action call)
    {
        public readonly MonoBehaviourPeer Script = script;
        public readonly Action Call = call;
        public readonly int Generation = script.Generation;
    }
}
