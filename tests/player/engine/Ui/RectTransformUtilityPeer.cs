namespace Simulation;

[Supplies(typeof(RectTransformUtility))]
internal static class RectTransformUtilityPeer
{
    public static Vector2 PixelAdjustPoint(Vector2 point, Transform element, Canvas canvas) => point;

    public static Rect PixelAdjustRect(RectTransform element, Canvas canvas) => element.rect;

    /// <summary><paramref name="padding"/> is left, bottom, right, top, and shrinks the rectangle.</summary>
    public static bool PointInRectangle(Vector2 screenPoint, RectTransform element, Camera camera, Vector4 padding)
    {
        var area = (RectTransformPeer)element.Peer();
        var eye = (CameraPeer)camera.Peer();
        var ray = eye?.ScreenPointToRay(screenPoint, Camera.MonoOrStereoscopicEye.Mono) ?? new Ray(screenPoint, Vector3.forward);
        var rect = area.rect;
        return CrossPlane(ray, area.localToWorldMatrix, out var local, out var distance)
            && (eye == null || distance >= 0)
            && local.x >= rect.xMin + padding.x && local.x <= rect.xMax - padding.z
            && local.y >= rect.yMin + padding.y && local.y <= rect.yMax - padding.w;
    }

    /// <summary>Where a line meets an object's x-y plane. No inverse is taken, so a z scale of 0 does no harm.</summary>
    public static bool CrossPlane(Ray ray, Matrix4x4 toWorld, out Vector2 local, out float distance)
    {
        var (right, up) = (new Vector3(toWorld.m00, toWorld.m10, toWorld.m20), new Vector3(
            toWorld.m01, toWorld.m11, toWorld.m21));
        var offset = ray.origin - toWorld.GetPosition();
        var normal = Vector3.Cross(right, up);
        var facing = Vector3.Dot(normal, ray.direction);
        local = new Vector2(
            Vector3.Dot(Vector3.Cross(offset, up), ray.direction),
            Vector3.Dot(Vector3.Cross(right, offset), ray.direction)) / facing;
        distance = -Vector3.Dot(normal, offset) / facing;
        return facing != 0;
    }
}

[Supplies(typeof(RectOffset))]
internal sealed class RectOffsetPeer
{
    public int left { get; set; }

    public int right { get; set; }

    public int top { get; set; }

    public int bottom { get; set; }

    public int horizontal => left + right;

    public int vertical => top + bottom;

    public static IntPtr InternalCreate() => Handles.Create(new RectOffsetPeer());

    public static void InternalDestroy(IntPtr handle) => Handles.Free(handle);

    public Rect Add(Rect rect) => new(rect.x - left, rect.y - top, rect.width + horizontal, rect.height + vertical);

    public Rect Remove(Rect rect) => new(rect.x + left, rect.y + top, rect.width - horizontal, rect.height - vertical);
}
