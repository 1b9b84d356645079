namespace Simulation;

[Supplies(typeof(Quaternion))]
internal static class QuaternionPeer
{
    private const float NearlyOne = 0.999999f;

    public static Quaternion Inverse(Quaternion q) => new(-q.x, -q.y, -q.z, q.w);

    public static Quaternion AngleAxis(float degrees, Vector3 axis)
    {
        var half = degrees * Mathf.Deg2Rad / 2;
        var part = axis.normalized * Mathf.Sin(half);
        return axis == Vector3.zero ? Quaternion.identity : new Quaternion(part.x, part.y, part.z, Mathf.Cos(half));
    }

    /// <summary>Unity turns about z, then x, then y.</summary>
    public static Quaternion Internal_FromEulerRad(Vector3 radians)
    {
        var degrees = radians * Mathf.Rad2Deg;
        return AngleAxis(degrees.y, Vector3.up) * AngleAxis(degrees.x, Vector3.right) * AngleAxis(degrees.z, Vector3.forward);
    }

    public static Vector3 Internal_ToEulerRad(Quaternion q)
    {
        var m = Matrix4x4.Rotate(q.normalized);
        return Mathf.Abs(m.m12) < NearlyOne
            ? new Vector3(Mathf.Asin(-m.m12), Mathf.Atan2(m.m02, m.m22), Mathf.Atan2(m.m10, m.m11))
            : new Vector3(-Mathf.Sign(m.m12) * Mathf.PI / 2, Mathf.Atan2(-m.m20, m.m00), 0);
    }

    public static void Internal_ToAxisAngleRad(Quaternion q, out Vector3 axis, out float radians)
    {
        q.Normalize();
        var part = new Vector3(q.x, q.y, q.z);
        axis = part == Vector3.zero ? Vector3.right : part.normalized;
        radians = 2 * Mathf.Atan2(part.magnitude, q.w);
    }

    public static Quaternion FromToRotation(Vector3 from, Vector3 to) =>
        AngleAxis(Vector3.Angle(from, to), VectorPeer.AxisBetween(from, to));

    public static Quaternion LookRotation(Vector3 forward, Vector3 up)
    {
        var aim = FromToRotation(Vector3.forward, forward);
        var levelUp = Vector3.ProjectOnPlane(up, forward);
        return AngleAxis(Vector3.SignedAngle(aim * Vector3.up, levelUp, forward), forward) * aim;
    }

    public static Quaternion Lerp(Quaternion a, Quaternion b, float t) => LerpUnclamped(a, b, Mathf.Clamp01(t));

    public static Quaternion LerpUnclamped(Quaternion a, Quaternion b, float t) => Mix(a, 1 - t, b, t);

    public static Quaternion Slerp(Quaternion a, Quaternion b, float t) => SlerpUnclamped(a, b, Mathf.Clamp01(t));

    public static Quaternion SlerpUnclamped(Quaternion a, Quaternion b, float t)
    {
        var cosine = Mathf.Abs(Quaternion.Dot(a, b));
        var angle = Mathf.Acos(cosine);
        return cosine < NearlyOne ? Mix(a, Mathf.Sin((1 - t) * angle), b, Mathf.Sin(t * angle)) : LerpUnclamped(a, b, t);
    }

    /// <summary>A weighted mean that goes the short way round.</summary>
    private static Quaternion Mix(Quaternion a, float weightOfA, Quaternion b, float weightOfB)
    {
        weightOfB *= Mathf.Sign(Quaternion.Dot(a, b));
        var sum = (new Vector4(a.x, a.y, a.z, a.w) * weightOfA) + (new Vector4(b.x, b.y, b.z, b.w) * weightOfB);
        return new Quaternion(sum.x, sum.y, sum.z, sum.w).normalized;
    }
}
