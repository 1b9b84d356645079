using System.Reflection;

namespace Simulation;

/// <summary>Calls into scripts. An exception is logged and goes no further, as at Unity's native boundary.</summary>
internal static class Callbacks
{
    public static object Invoke(MethodBase method, object target, object[] arguments = null)
    {
        try
        {
            return method?.Invoke(target, arguments);
        }
        catch (Exception failure)
        {
            Debug.LogException(failure is TargetInvocationException ? failure.InnerException : failure);
            return null;
        }
    }

    public static void Run(Action action)
    {
        try
        {
            action();
        }
        catch (Exception failure)
        {
            Debug.LogException(failure);
        }
    }
}
