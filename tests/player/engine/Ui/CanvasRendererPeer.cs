namespace Simulation;

/// <summary>Keeps what uGUI gives it to draw. A copy starts empty, as it does in Unity.</summary>
[Supplies(typeof(CanvasRenderer), Ignored = "SetPopMaterial SetAlphaTexture")]
internal sealed class CanvasRendererPeer : ComponentPeer
{
    [NonSerialized] public readonly Geometry Geometry = new();
    [NonSerialized] public Texture Texture;

    /// <summary>In the space of the root canvas.</summary>
    [NonSerialized] public Rect? Clip;
    [NonSerialized] private Material material;
    [NonSerialized] private Color color = Color.white;
    [NonSerialized] private int framePlaced = -1;
    [NonSerialized] private bool moved;
    [NonSerialized] private Matrix4x4 placement;

    [field: NonSerialized]
    public int absoluteDepth { get; set; } = -1;

    public int relativeDepth => absoluteDepth;

    [field: NonSerialized]
    public bool cull { get; set; }

    [field: NonSerialized]
    public bool hasPopInstruction { get; set; }

    public bool cullTransparentMesh { get; set; } = true;

    public int materialCount { get; set; }

    public int popMaterialCount { get; set; }

    public Vector2 clippingSoftness { get; set; }

    public bool hasRectClipping => Clip != null;

    /// <summary>Whether it has moved since an earlier frame in which this was asked.</summary>
    public bool hasMoved
    {
        get
        {
            var now = Owner.Transform.localToWorldMatrix;
            moved = !now.Equals(placement) || (moved && framePlaced == TimePeer.frameCount);
            (placement, framePlaced) = (now, TimePeer.frameCount);
            return moved;
        }
    }

    public Color GetColor() => color;

    public void SetColor(Color value) => color = value;

    public Material GetMaterial(int index) => material;

    public void SetMaterial(Material value, int index) => material = value;

    public void SetTexture(Texture value) => Texture = value;

    public void SetMesh(Mesh mesh) => Geometry.CopyFrom(((MeshPeer)mesh.Peer())?.Geometry);

    public void EnableRectClipping(Rect area) => Clip = area;

    public void DisableRectClipping() => Clip = null;

    public void Clear()
    {
        Geometry.CopyFrom(null);
        (material, materialCount, Texture) = (null, 0, null);
    }

    /// <summary>The product of the enabled CanvasGroups at and above this object.</summary>
    public float GetInheritedAlpha()
    {
        var alpha = 1f;
        for (var node = Owner; node != null; node = node.Parent)
        {
            if (node.PeerOf<CanvasGroupPeer>() is { enabled: true } group)
            {
                alpha *= group.alpha;
                if (group.ignoreParentGroups)
                {
                    break;
                }
            }
        }
        return alpha;
    }

    public static void SplitIndicesStreamsInternal(object vertices, object indices) =>
        Project(Enumerable.Range(0, ((List<UIVertex>)vertices).Count).ToList(), indices, (int index) => index);

    public static void SplitUIVertexStreamsInternal(
        object vertices, object positions, object colors, object uv0, object uv1, object uv2, object uv3, object normals,
        object tangents)
    {
        Project(vertices, positions, (UIVertex vertex) => vertex.position);
        Project(vertices, colors, (UIVertex vertex) => vertex.color);
        Project(vertices, uv0, (UIVertex vertex) => vertex.uv0);
        Project(vertices, uv1, (UIVertex vertex) => vertex.uv1);
        Project(vertices, uv2, (UIVertex vertex) => vertex.uv2);
        Project(vertices, uv3, (UIVertex vertex) => vertex.uv3);
        Project(vertices, normals, (UIVertex vertex) => vertex.normal);
        Project(vertices, tangents, (UIVertex vertex) => vertex.tangent);
    }

    public static void CreateUIVertexStreamInternal(
        object vertices, object positions, object colors, object uv0, object uv1, object uv2, object uv3, object normals,
        object tangents, object indices) =>
        Project(indices, vertices, (int i) => new UIVertex
        {
            position = ((List<Vector3>)positions)[i],
            color = ((List<Color32>)colors)[i],
            uv0 = ((List<Vector4>)uv0)[i],
            uv1 = ((List<Vector4>)uv1)[i],
            uv2 = ((List<Vector4>)uv2)[i],
            uv3 = ((List<Vector4>)uv3)[i],
            normal = ((List<Vector3>)normals)[i],
            tangent = ((List<Vector4>)tangents)[i],
        });

    protected override void OnRunningChanged()
    {
        absoluteDepth = -1;
        DrawOrder.Invalidate();
    }

    private static void Project<TFrom, TTo>(object from, object to, Func<TFrom, TTo> convert)
    {
        var results = (List<TTo>)to;
        results.Clear();
        foreach (var item in (List<TFrom>)from)
        {
            results.Add(convert(item));
        }
    }
}
