namespace Simulation;

[Supplies(typeof(GeometryUtility))]
internal static class GeometryUtilityPeer
{
    /// <summary>Left, right, bottom, top, near and far, each facing inwards.</summary>
    public static void Internal_ExtractPlanes(Plane[] planes, Matrix4x4 worldToProjection)
    {
        for (var i = 0; i < planes.Length; i++)
        {
            var equation = worldToProjection.GetRow(3) + (worldToProjection.GetRow(i / 2) * (i % 2 == 0 ? 1 : -1));
            planes[i] = new Plane((Vector3)equation, equation.w / ((Vector3)equation).magnitude);
        }
    }

    public static bool TestPlanesAABB(Plane[] planes, Bounds box)
    {
        foreach (var plane in planes)
        {
            if (plane.GetDistanceToPoint(box.center) + Vector3.Dot(box.extents, BoundsPeer.Abs(plane.normal)) < 0)
            {
                return false;
            }
        }
        return true;
    }
}
