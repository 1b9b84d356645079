namespace Simulation;

[Supplies(typeof(Vector3))]
internal static class VectorPeer
{
    public static Vector3 Slerp(Vector3 a, Vector3 b, float t) => SlerpUnclamped(a, b, Mathf.Clamp01(t));

    public static Vector3 SlerpUnclamped(Vector3 a, Vector3 b, float t) => a == Vector3.zero || b == Vector3.zero
        ? Vector3.LerpUnclamped(a, b, t)
        : Turn(a, b, Vector3.Angle(a, b) * t) * Mathf.LerpUnclamped(a.magnitude, b.magnitude, t);

    public static Vector3 RotateTowards(Vector3 from, Vector3 to, float maxRadians, float maxGrowth) =>
        Turn(from, to, Mathf.Min(Vector3.Angle(from, to), maxRadians * Mathf.Rad2Deg))
        * Mathf.MoveTowards(from.magnitude, to.magnitude, maxGrowth);

    public static void OrthoNormalize2(ref Vector3 normal, ref Vector3 tangent)
    {
        normal.Normalize();
        tangent = Vector3.Cross(AxisBetween(normal, tangent), normal);
    }

    /// <summary>A unit vector at right angles to both, even if they are parallel.</summary>
    public static Vector3 AxisBetween(Vector3 a, Vector3 b)
    {
        var axis = Vector3.Cross(a.normalized, b.normalized).normalized;
        return axis != Vector3.zero
            ? axis
            : Vector3.Cross(a, Mathf.Abs(a.normalized.x) < 0.9f ? Vector3.right : Vector3.up).normalized;
    }

    private static Vector3 Turn(Vector3 from, Vector3 towards, float degrees) =>
        QuaternionPeer.AngleAxis(degrees, AxisBetween(from, towards)) * from.normalized;
}

[Supplies(typeof(Bounds))]
internal static class BoundsPeer
{
    public static bool Contains(ref Bounds self, Vector3 point) => ClosestPoint(ref self, point).Equals(point);

    public static Vector3 ClosestPoint(ref Bounds self, Vector3 point) => Vector3.Min(Vector3.Max(point, self.min), self.max);

    public static float SqrDistance(ref Bounds self, Vector3 point) => (ClosestPoint(ref self, point) - point).sqrMagnitude;

    public static bool IntersectRayAABB(Ray ray, Bounds box, out float distance) =>
        Intersect(ray.origin, ray.direction, box, out distance);

    /// <summary><paramref name="entry"/> is in lengths of the direction, and negative if the line starts inside.</summary>
    public static bool Intersect(Vector3 origin, Vector3 direction, Bounds box, out float entry)
    {
        entry = float.NegativeInfinity;
        var exit = float.PositiveInfinity;
        for (var axis = 0; axis < 3; axis++)
        {
            var (low, high) = (box.min[axis] - origin[axis], box.max[axis] - origin[axis]);
            if (direction[axis] != 0)
            {
                entry = Mathf.Max(entry, Mathf.Min(low / direction[axis], high / direction[axis]));
                exit = Mathf.Min(exit, Mathf.Max(low / direction[axis], high / direction[axis]));
            }
            else if (low > 0 || high < 0)
            {
                return false;
            }
        }
        return entry <= exit && exit >= 0;
    }

    /// <summary>The upright box around a transformed one.</summary>
    public static Bounds Transformed(Bounds box, Matrix4x4 matrix)
    {
        var size = Vector3.zero;
        for (var axis = 0; axis < 3; axis++)
        {
            size += Abs((Vector3)matrix.GetColumn(axis) * box.size[axis]);
        }
        return new Bounds(matrix.MultiplyPoint3x4(box.center), size);
    }

    public static Vector3 Abs(Vector3 v) => Vector3.Max(v, -v);
}
