namespace Simulation;

/// <summary>
/// Ray and point queries in the one 2D physics scene. Hits come nearest first, and filters go by layer and trigger only.
/// </summary>
[Supplies(typeof(Physics2D))]
[Supplies(typeof(PhysicsScene2D))]
[Supplies(typeof(ContactFilter2D), Ignored = "CheckConsistency")]
internal static class Physics2DPeer
{
    private static readonly List<RaycastHit2D> Hits = [];

    public static bool autoSyncTransforms { get; set; }

    public static bool queriesHitTriggers { get; set; } = true;

    public static bool IsValid_Internal(PhysicsScene2D scene) => true;

    public static void SyncTransforms() => Collider2DPeer.Running.ForEach(collider => collider.Sync());

    public static RaycastHit2D GetRayIntersection_Internal(
        PhysicsScene2D scene, Vector3 origin, Vector3 direction, float range, int layers) =>
        Pierce(new Ray(origin, direction), range, layers).FirstOrDefault();

    public static RaycastHit2D[] GetRayIntersectionAll_Internal(
        PhysicsScene2D scene, Vector3 origin, Vector3 direction, float range, int layers) =>
        Pierce(new Ray(origin, direction), range, layers).ToArray();

    public static int GetRayIntersectionArray_Internal(
        PhysicsScene2D scene, Vector3 origin, Vector3 direction, float range, int layers, RaycastHit2D[] results)
    {
        var count = Math.Min(Pierce(new Ray(origin, direction), range, layers).Count, results.Length);
        Hits.CopyTo(0, results, 0, count);
        return count;
    }

    public static RaycastHit2D Raycast_Internal(
        PhysicsScene2D scene, Vector2 origin, Vector2 direction, float range, ContactFilter2D filter) =>
        Cast(origin, direction, range, filter).FirstOrDefault();

    public static RaycastHit2D[] RaycastAll_Internal(
        PhysicsScene2D scene, Vector2 origin, Vector2 direction, float range, ContactFilter2D filter) =>
        Cast(origin, direction, range, filter).ToArray();

    public static Collider2D OverlapPoint_Internal(PhysicsScene2D scene, Vector2 point, ContactFilter2D filter) =>
        Raycast_Internal(scene, point, Vector2.zero, 0, filter).collider;

    public static Collider2D[] OverlapPointAll_Internal(PhysicsScene2D scene, Vector2 point, ContactFilter2D filter) =>
        [.. Cast(point, Vector2.zero, 0, filter).Select(hit => hit.collider)];

    /// <summary>Follows a ray in space through the flat shapes.</summary>
    private static List<RaycastHit2D> Pierce(Ray ray, float range, int layers)
    {
        Hits.Clear();
        foreach (var collider in Collider2DPeer.Running)
        {
            var distance = (collider.Depth - ray.origin.z) / ray.direction.z;
            if (Admits(collider, layers, queriesHitTriggers) && distance >= 0 && distance <= range
                && collider.OverlapPoint(ray.GetPoint(distance)))
            {
                Add(collider, ray.GetPoint(distance), distance, range);
            }
        }
        return Hits;
    }

    /// <summary>Follows a ray in the plane. One without a direction finds what its origin is in.</summary>
    private static List<RaycastHit2D> Cast(Vector2 origin, Vector2 direction, float range, ContactFilter2D filter)
    {
        (direction, range) = direction == Vector2.zero ? (Vector2.right, 0) : (direction.normalized, range);
        Hits.Clear();
        foreach (var collider in Collider2DPeer.Running)
        {
            if (Admits(collider, filter.useLayerMask ? filter.layerMask.value : -1, filter.useTriggers)
                && collider.Intersect(origin, direction, out var distance) && distance <= range)
            {
                distance = Mathf.Max(distance, 0);
                Add(collider, origin + (direction * distance), distance, range);
            }
        }
        return Hits;
    }

    private static bool Admits(Collider2DPeer collider, int layers, bool triggers) =>
        (layers & (1 << collider.Owner.layer)) != 0 && (triggers || !collider.isTrigger);

    private static void Add(Collider2DPeer collider, Vector2 point, float distance, float range)
    {
        var index = Hits.Count;
        while (index > 0 && Hits[index - 1].distance > distance)
        {
            index--;
        }
        var fraction = range > 0 ? distance / range : 0;
        Hits.Insert(index, new RaycastHit2D
        {
            m_Collider = collider.Id,
            m_Point = point,
            m_Centroid = point,
            m_Distance = distance,
            m_Fraction = fraction,
        });
    }
}
