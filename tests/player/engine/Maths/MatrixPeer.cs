using Numerics = System.Numerics;

namespace Simulation;

/// <summary>Projections follow OpenGL's conventions, as those that Unity hands to scripts do.</summary>
[Supplies(typeof(Matrix4x4))]
internal static unsafe class MatrixPeer
{
    public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale)
    {
        var turn = Matrix4x4.Rotate(rotation);
        return new Matrix4x4(
            new Vector4(turn.m00, turn.m10, turn.m20) * scale.x,
            new Vector4(turn.m01, turn.m11, turn.m21) * scale.y,
            new Vector4(turn.m02, turn.m12, turn.m22) * scale.z,
            new Vector4(position.x, position.y, position.z, 1));
    }

    /// <summary>Zero if there is no inverse. The two layouts are each other's transpose, which inverting preserves.</summary>
    public static Matrix4x4 Inverse(Matrix4x4 m) =>
        Numerics.Matrix4x4.Invert(*(Numerics.Matrix4x4*)&m, out var inverse) ? *(Matrix4x4*)&inverse : default;

    public static Matrix4x4 Transpose(Matrix4x4 m) => new(m.GetRow(0), m.GetRow(1), m.GetRow(2), m.GetRow(3));

    public static float GetDeterminant(ref Matrix4x4 self)
    {
        var copy = self;
        return ((Numerics.Matrix4x4*)&copy)->GetDeterminant();
    }

    public static bool IsIdentity(ref Matrix4x4 self) => self == Matrix4x4.identity;

    public static Quaternion GetRotation(ref Matrix4x4 self) => QuaternionPeer.LookRotation(self.GetColumn(2), self.GetColumn(1));

    public static Vector3 GetLossyScale(ref Matrix4x4 self) =>
        new(
            self.GetColumn(0).magnitude * Mathf.Sign(GetDeterminant(ref self)), self.GetColumn(1).magnitude,
            self.GetColumn(2).magnitude);

    public static Matrix4x4 LookAt(Vector3 from, Vector3 to, Vector3 up) =>
        TRS(from, QuaternionPeer.LookRotation(to - from, up), Vector3.one);

    public static Matrix4x4 Ortho(float left, float right, float bottom, float top, float near, float far) => new()
    {
        m00 = 2 / (right - left),
        m11 = 2 / (top - bottom),
        m22 = 2 / (near - far),
        m03 = (right + left) / (left - right),
        m13 = (top + bottom) / (bottom - top),
        m23 = (far + near) / (near - far),
        m33 = 1,
    };

    public static Matrix4x4 Perspective(float degrees, float aspect, float near, float far)
    {
        var zoom = 1 / Mathf.Tan(degrees * Mathf.Deg2Rad / 2);
        return new Matrix4x4
        {
            m00 = zoom / aspect,
            m11 = zoom,
            m22 = (far + near) / (near - far),
            m23 = 2 * far * near / (near - far),
            m32 = -1,
        };
    }

    public static bool Inverse3DAffine(Matrix4x4 input, ref Matrix4x4 result)
    {
        result = input.inverse;
        return result[3, 3] != 0;
    }
}
