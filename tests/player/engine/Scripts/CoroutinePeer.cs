namespace Simulation;

[Supplies(typeof(Coroutine))]
internal sealed class CoroutinePeer
{
    private static readonly List<CoroutinePeer> AfterUpdate = [];
    private static readonly List<CoroutinePeer> AfterFixedUpdate = [];
    private static readonly List<CoroutinePeer> AtEndOfFrame = [];

    /// <summary>The routine and those that it has yielded, innermost on top. Empty once it has ended.</summary>
    private readonly Stack<IEnumerator> nesting = new();
    private MonoBehaviourPeer owner;
    private List<CoroutinePeer> waiters;
    private AsyncOperation operation;
    private int earliestFrame;
    private double earliestTime;

    public IEnumerator Routine { get; private set; }

    /// <summary>The method's name, if the coroutine was started by name.</summary>
    public string Name { get; private set; }

    private bool IsDue => TimePeer.frameCount >= earliestFrame && TimePeer.timeAsDouble >= earliestTime
        && (operation == null || operation.isDone);

    public static void ReleaseCoroutine(IntPtr handle) => Handles.Free(handle);

    public static Coroutine Start(MonoBehaviourPeer owner, IEnumerator routine, string name)
    {
        if (!owner.Owner.activeInHierarchy)
        {
            LogPeer.Error($"Coroutine couldn't be started because the the game object '{owner.Name}' is inactive!");
            return null;
        }
        var coroutine = new CoroutinePeer { owner = owner, Routine = routine, Name = name };
        coroutine.nesting.Push(routine);
        (owner.Coroutines ??= []).Add(coroutine);
        coroutine.Resume();
        // Unity gives no handle for a coroutine that ended without yielding.
        return coroutine.owner == null ? null : new Coroutine { m_Ptr = Handles.Create(coroutine) };
    }

    public static void ResumeAfterUpdate() => ResumeDue(AfterUpdate);

    public static void ResumeAfterFixedUpdate() => ResumeDue(AfterFixedUpdate);

    public static void ResumeAtEndOfFrame() => ResumeDue(AtEndOfFrame);

    public void Stop()
    {
        owner?.Coroutines.Remove(this);
        nesting.Clear();
        owner = null;
        Routine = null;
    }

    private static void ResumeDue(List<CoroutinePeer> queue)
    {
        using var lease = ListPool<CoroutinePeer>.Get(out var waiting);
        Marshalling.Fill(waiting, queue);
        queue.Clear();
        foreach (var coroutine in waiting)
        {
            if (coroutine.owner != null && coroutine.IsDue)
            {
                coroutine.Resume();
            }
            else if (coroutine.owner != null)
            {
                queue.Add(coroutine);
            }
        }
    }

    private void Resume()
    {
        try
        {
            while (nesting.Count > 0)
            {
                var innermost = nesting.Peek();
                var yielded = innermost.MoveNext();
                if (owner == null || (yielded && Suspend(innermost.Current)))
                {
                    return;
                }
                if (!yielded)
                {
                    nesting.Pop();
                }
            }
        }
        catch (Exception failure)
        {
            Debug.LogException(failure);
            Stop();
            return;
        }
        Stop();
        // Only a coroutine that runs to its end lets those that wait for it go on.
        var waiting = waiters;
        waiters = null;
        waiting?.ForEach(waiter => waiter.Resume());
    }

    /// <summary>Returns false if there is nothing to wait for.</summary>
    private bool Suspend(object instruction)
    {
        (earliestFrame, earliestTime, operation) = (0, 0, instruction as AsyncOperation);
        switch (instruction)
        {
            case IEnumerator inner:
                nesting.Push(inner);
                return false;
            case Coroutine handle:
                var other = (CoroutinePeer)Handles.Target(handle.m_Ptr);
                if (other.owner != null)
                {
                    (other.waiters ??= []).Add(this);
                }
                return other.owner != null;
            case WaitForFixedUpdate:
                AfterFixedUpdate.Add(this);
                return true;
            case WaitForEndOfFrame:
                AtEndOfFrame.Add(this);
                return true;
            default:
                earliestFrame = TimePeer.frameCount + 1;
                earliestTime = instruction is WaitForSeconds wait ? TimePeer.timeAsDouble + wait.m_Seconds : 0;
                AfterUpdate.Add(this);
                return true;
        }
    }
}
