namespace Simulation;

/// <summary><c>Invoke</c> and <c>InvokeRepeating</c>. They go on while a script is disabled, until it is destroyed.</summary>
internal static class Invocations
{
    private static readonly List<Invocation> Pending = [];

    public static void Add(MonoBehaviourPeer script, string name, float delay, float period) =>
        Pending.Add(new Invocation { Script = script, Name = name, Due = TimePeer.timeAsDouble + delay, Period = period });

    /// <summary>A null name stands for all of the script's methods, here and in <see cref="IsPending"/>.</summary>
    public static void Cancel(MonoBehaviourPeer script, string name) =>
        Pending.FindAll(call => call.Matches(script, name)).ForEach(call => call.IsOver = true);

    public static bool IsPending(MonoBehaviourPeer script, string name) => Pending.Exists(call => call.Matches(script, name));

    public static void Run()
    {
        for (int i = 0, count = Pending.Count; i < count; i++)
        {
            var call = Pending[i];
            call.IsOver |= !call.Script.IsAlive;
            if (!call.IsOver && call.Due <= TimePeer.timeAsDouble)
            {
                call.Due += call.Period;
                call.IsOver = call.Period == 0;
                if (!call.Script.Send(call.Name, null))
                {
                    Debug.Log($"Trying to Invoke method: {call.Script.GetScriptClassName()}.{call.Name} couldn't be called.");
                }
            }
        }
        Pending.RemoveAll(call => call.IsOver);
    }

    private sealed class Invocation
    {
        public MonoBehaviourPeer Script;
        public string Name;
        public double Due;
        public float Period;
        public bool IsOver;

        public bool Matches(MonoBehaviourPeer script, string name) =>
            !IsOver && Script == script && (name == null || Name == name);
    }
}
