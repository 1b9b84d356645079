namespace Simulation;

/// <summary>Legacy text in the world. It keeps its settings, but has no size and is not drawn.</summary>
[Supplies(typeof(TextMesh))]
internal sealed class TextMeshPeer : ComponentPeer
{
    public string text { get => Marshalling.Fresh(field); set; }

    public bool richText { get; set; } = true;

    public Font font { get; set; }

    public int fontSize { get; set; }

    public float characterSize { get; set; } = 1;

    public TextAnchor anchor { get; set; }

    public TextAlignment alignment { get; set; }

    public Color color { get; set; } = Color.white;
}
