using UnityEngine.UIElements.Layout;

namespace Simulation;

/// <summary>The four sides of a margin, border, padding or inset, in points.</summary>
internal readonly struct FlexEdges(FixedBuffer9<LayoutValue> sides, Vector2 whole, float unset)
{
    /// <summary>A percentage of a margin or padding is of the parent's width, on every side.</summary>
    public FlexEdges(FixedBuffer9<LayoutValue> sides, float width)
        : this(sides, new Vector2(width, width), 0)
    {
    }

    /// <summary>Left and top.</summary>
    public Vector2 Near { get; } = new(Side(sides, LayoutEdge.Left, whole.x, unset), Side(sides, LayoutEdge.Top, whole.y, unset));

    public Vector2 Far { get; } = new(Side(sides, LayoutEdge.Right, whole.x, unset), Side(sides, LayoutEdge.Bottom, whole.y, unset));

    public Vector2 Sum => Near + Far;

    /// <summary>NaN for <c>auto</c>, and for a share of what is not known yet.</summary>
    public static float Resolve(LayoutValue length, float whole) => length.Unit switch
    {
        LayoutUnit.Point => length.Value,
        LayoutUnit.Percent => length.Value * whole / 100,
        _ => float.NaN,
    };

    public unsafe void Store(float* computed)
    {
        (computed[(int)LayoutEdge.Start], computed[(int)LayoutEdge.Top]) = (Near.x, Near.y);
        (computed[(int)LayoutEdge.End], computed[(int)LayoutEdge.Bottom]) = (Far.x, Far.y);
    }

    private static float Side(FixedBuffer9<LayoutValue> sides, LayoutEdge edge, float whole, float unset) =>
        Resolve(sides[(int)edge], whole) is var length && float.IsNaN(length) ? unset : length;
}
