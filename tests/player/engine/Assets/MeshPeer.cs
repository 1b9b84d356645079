using UnityEngine.Rendering;

namespace Simulation;

/// <summary>Triangles, with the parts of each vertex that are drawn.</summary>
internal sealed class Geometry
{
    public readonly List<Vector3> Positions = [];
    public readonly List<Color32> Colors = [];
    public readonly List<Vector2> Uvs = [];
    public readonly List<int> Indices = [];

    /// <summary>Null empties it.</summary>
    public void CopyFrom(Geometry source)
    {
        Copy(source?.Positions, Positions);
        Copy(source?.Colors, Colors);
        Copy(source?.Uvs, Uvs);
        Copy(source?.Indices, Indices);
    }

    private static void Copy<T>(List<T> from, List<T> to)
    {
        to.Clear();
        if (from != null)
        {
            to.AddRange(from);
        }
    }
}

/// <summary>A mesh of one sub-mesh, which scripts can fill but not read back.</summary>
[Supplies(typeof(Mesh), Ignored =
    "MarkDynamicImpl MarkModified RecalculateNormalsImpl RecalculateTangentsImpl UploadMeshDataImpl")]
internal sealed class MeshPeer : ObjectPeer
{
    [NonSerialized] public readonly Geometry Geometry = new();

    public bool canAccess => true;

    public bool isReadable => true;

    public int subMeshCount { get; set; } = 1;

    public IndexFormat indexFormat { get; set; }

    public Bounds bounds { get; set; }

    public int vertexCount => Geometry.Positions.Count;

    public static void Internal_Create(Mesh mesh) => Peers.Attach(mesh);

    public void ClearImpl(bool keepLayout) => Geometry.CopyFrom(null);

    public void SetArrayForChannelImpl(
        VertexAttribute channel, VertexAttributeFormat format, int dimension, Array values, int size, int start, int count,
        MeshUpdateFlags flags)
    {
        if (channel == VertexAttribute.Position)
        {
            Take(values, start, count, Geometry.Positions, (all, i) => ((Vector3[])all)[i]);
        }
        else if (channel == VertexAttribute.Color)
        {
            Take(
                values, start, count, Geometry.Colors,
                (all, i) => all is Color32[] bytes ? bytes[i] : (Color32)((Color[])all)[i]);
        }
        else if (channel == VertexAttribute.TexCoord0)
        {
            Take(values, start, count, Geometry.Uvs, (all, i) => all switch
            {
                Vector4[] wide => (Vector2)wide[i],
                Vector3[] deep => (Vector2)deep[i],
                _ => ((Vector2[])all)[i],
            });
        }
    }

    public void SetIndicesImpl(
        int subMesh, MeshTopology topology, IndexFormat format, Array indices, int start, int count, bool findBounds,
        int baseVertex)
    {
        Take(indices, start, count, Geometry.Indices, (all, i) => all is int[] wide ? wide[i] : ((ushort[])all)[i]);
        if (findBounds)
        {
            RecalculateBoundsImpl(default);
        }
    }

    public void RecalculateBoundsImpl(MeshUpdateFlags flags)
    {
        var min = vertexCount > 0 ? Geometry.Positions[0] : default;
        var max = min;
        foreach (var position in Geometry.Positions)
        {
            min = Vector3.Min(min, position);
            max = Vector3.Max(max, position);
        }
        bounds = new Bounds((min + max) / 2, max - min);
    }

    private static void Take<T>(Array values, int start, int count, List<T> into, Func<Array, int, T> read)
    {
        into.Clear();
        for (var i = start; i < start + count; i++)
        {
            into.Add(read(values, i));
        }
    }
}
