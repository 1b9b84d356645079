using System.Runtime.InteropServices;

namespace Simulation;

/// <summary>The waits of <c>Awaitable</c> that Unity keeps on the native side.</summary>
[Supplies(typeof(Awaitable), Ignored = "WireupNextFrameAndEndOfFrameCallbacks")]
internal sealed class AwaitablePeer
{
    private static readonly List<AwaitablePeer> Waiting = [];

    private Func<bool> isDue;
    private GCHandle awaitable;
    private bool isCompleted;

    public static IntPtr WaitForScondsInternal(float seconds)
    {
        var due = TimePeer.timeAsDouble + seconds;
        return Until(() => !TimePeer.inFixedTimeStep && TimePeer.timeAsDouble >= due);
    }

    public static IntPtr FixedUpdateInternal() => Until(() => TimePeer.inFixedTimeStep);

    public static IntPtr FromAsyncOperationInternal(IntPtr handle)
    {
        var operation = (AsyncOperationPeer)Handles.Target(handle);
        return Until(() => operation.isDone);
    }

    public static unsafe void AttachManagedGCHandleToNativeAwaitable(IntPtr handle, UIntPtr managed) =>
        Of(handle).awaitable = GCHandle.FromIntPtr((IntPtr)(void*)managed);

    public static int IsNativeAwaitableCompleted(IntPtr handle) => Of(handle).isCompleted ? 1 : 0;

    public static void CancelNativeAwaitable(IntPtr handle) => Of(handle).Complete(new OperationCanceledException());

    public static void ReleaseNativeAwaitable(IntPtr handle) => Handles.Free(handle);

    public static void ResumeDue()
    {
        for (int i = 0, count = Waiting.Count; i < count; i++)
        {
            if (Waiting[i].isDue())
            {
                Waiting[i].Complete(null);
            }
        }
        Waiting.RemoveAll(wait => wait.isCompleted);
    }

    private static AwaitablePeer Of(IntPtr handle) => (AwaitablePeer)Handles.Target(handle);

    private static IntPtr Until(Func<bool> isDue)
    {
        var wait = new AwaitablePeer { isDue = isDue };
        Waiting.Add(wait);
        return Handles.Create(wait);
    }

    private void Complete(Exception failure)
    {
        if (isCompleted)
        {
            return;
        }
        isCompleted = true;
        var managed = (Awaitable)awaitable.Target;
        awaitable.Free();
        if (failure != null)
        {
            managed.SetExceptionFromNative(failure);
        }
        Callbacks.Run(managed.RunContinuation);
    }
}
