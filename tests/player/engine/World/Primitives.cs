namespace Simulation;

/// <summary>Unity's built-in shapes. Their meshes have bounds but no triangles.</summary>
internal static class Primitives
{
    public static GameObject Create(PrimitiveType type)
    {
        var collider = type switch
        {
            PrimitiveType.Cube => typeof(BoxCollider),
            PrimitiveType.Sphere => typeof(SphereCollider),
            _ => throw MissingExterns.Report($"GameObject.CreatePrimitive({type})"),
        };
        var shape = new GameObject(type.ToString());
        shape.AddComponent<MeshFilter>()
            .sharedMesh = new Mesh { name = shape.name, bounds = new Bounds(Vector3.zero, Vector3.one) };
        shape.AddComponent<MeshRenderer>().sharedMaterial = BuiltInAssets.SurfaceMaterial;
        shape.AddComponent(collider);
        return shape;
    }
}
