namespace Simulation;

/// <summary>Objects passed to <c>Destroy</c>, which go after the current update and before rendering.</summary>
internal static class DelayedDestruction
{
    private static readonly List<(ObjectPeer Target, double Due)> Doomed = [];

    public static void Schedule(ObjectPeer target, float delay) => Doomed.Add((target, TimePeer.timeAsDouble + delay));

    public static void Run()
    {
        var kept = 0;
        // An OnDestroy may doom more objects; those go in this same pass.
        for (var i = 0; i < Doomed.Count; i++)
        {
            if (Doomed[i].Due <= TimePeer.timeAsDouble)
            {
                Doomed[i].Target.DestroyNow();
            }
            else if (Doomed[i].Target.IsAlive)
            {
                Doomed[kept++] = Doomed[i];
            }
        }
        Doomed.RemoveRange(kept, Doomed.Count - kept);
    }
}
