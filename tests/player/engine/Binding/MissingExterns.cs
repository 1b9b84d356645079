using System.Collections.Concurrent;

namespace Simulation;

/// <summary>Remembers that something unsupplied was reached, since scripts and uGUI may swallow the exception.</summary>
internal static class MissingExterns
{
    private static readonly ConcurrentDictionary<string, bool> Reached = new();

    public static bool Any => !Reached.IsEmpty;

    /// <summary>Returns the exception for the caller to throw.</summary>
    public static Exception Report(string what)
    {
        var message = "The simulated player does not supply " + what;
        if (Reached.TryAdd(what, true))
        {
            LogPeer.Error(message);
        }
        return new NotImplementedException(message);
    }
}
