using UnityEngine.UIElements.Layout;

namespace Simulation;

/// <summary>
/// A modest flexbox in place of Yoga: one line of children, left to right or top down, with absolute positions,
/// growing, shrinking and alignment. A vector's components are indexed by axis, and NaN is a size not yet known.
/// </summary>
[Supplies(typeof(LayoutNative))]
internal static unsafe class FlexLayout
{
    public static void CalculateLayout(IntPtr node, float width, float height, int direction, IntPtr state, IntPtr exception)
    {
        var root = *(LayoutNode*)node;
        var space = new Vector2(width, height);
        Place(root, Vector2.zero, Measure(root, Stated(root, space), space), space);
    }

    /// <summary>Fills in the unknown components of a size from the node's content.</summary>
    private static Vector2 Measure(LayoutNode node, Vector2 size, Vector2 space)
    {
        if (float.IsNaN(size.x) || float.IsNaN(size.y))
        {
            var frame = new FlexEdges(node.Style.padding, space.x).Sum + new FlexEdges(node.Style.border, space.x).Sum;
            var content = frame + (node.IsMeasureDefined ? MeasureLeaf(node, size - frame) : MeasureLine(node, size - frame));
            size = new Vector2(Or(size.x, content.x), Or(size.y, content.y));
        }
        return new Vector2(Limit(node, 0, size.x, space), Limit(node, 1, size.y, space));
    }

    private static Vector2 MeasureLeaf(LayoutNode node, Vector2 inner)
    {
        static LayoutMeasureMode Mode(float size) => float.IsNaN(size) ? LayoutMeasureMode.Undefined : LayoutMeasureMode.Exactly;
        node.Measure(node.GetOwner(), ref node, inner.x, Mode(inner.x), inner.y, Mode(inner.y), out var size);
        return new Vector2(Or(size.width, 0), Or(size.height, 0));
    }

    private static Vector2 MeasureLine(LayoutNode node, Vector2 inner)
    {
        var (main, total) = (MainAxis(node), Vector2.zero);
        foreach (var item in Line(node, inner))
        {
            var outer = item.Size + item.Margin.Sum;
            total[main] += outer[main];
            total[1 - main] = Mathf.Max(total[1 - main], outer[1 - main]);
        }
        return total;
    }

    /// <summary>The children that are in the flow, at their sizes before any grows or shrinks.</summary>
    private static List<Item> Line(LayoutNode node, Vector2 inner)
    {
        var (main, items) = (MainAxis(node), new List<Item>());
        foreach (var child in node)
        {
            if (child.Style.Display == LayoutDisplay.None || child.Style.PositionType == LayoutPositionType.Absolute)
            {
                continue;
            }
            var (size, margin) = (Stated(child, inner), new FlexEdges(child.Style.margin, inner.x));
            size[main] = Or(FlexEdges.Resolve(child.Style.FlexBasis, inner[main]), size[main]);
            if (Alignment(node, child) == LayoutAlign.Stretch)
            {
                size[1 - main] = Or(size[1 - main], inner[1 - main] - margin.Sum[1 - main]);
            }
            items.Add(new Item(child, Measure(child, size, inner), margin));
        }
        return items;
    }

    private static void Place(LayoutNode node, Vector2 position, Vector2 size, Vector2 space)
    {
        var (padding, border) = (new FlexEdges(node.Style.padding, space.x), new FlexEdges(node.Style.border, space.x));
        ref var result = ref node.Layout;
        (result.Position[0], result.Position[1]) = (position.x, position.y);
        (result.Dimensions[0], result.Dimensions[1]) = (size.x, size.y);
        result.Direction = LayoutDirection.LTR;
        padding.Store(result.PaddingBuffer);
        border.Store(result.BorderBuffer);
        new FlexEdges(node.Style.margin, space.x).Store(result.MarginBuffer);
        (node.IsDirty, node.HasNewLayout) = (false, true);

        PlaceLine(node, padding.Near + border.Near, size - padding.Sum - border.Sum);
        foreach (var child in node)
        {
            if (child.Style.Display == LayoutDisplay.None)
            {
                Collapse(child);
            }
            else if (child.Style.PositionType == LayoutPositionType.Absolute)
            {
                PlaceAbsolute(child, border.Near, size - border.Sum, padding.Near);
            }
        }
    }

    private static void PlaceLine(LayoutNode node, Vector2 origin, Vector2 inner)
    {
        var (main, cross, items) = (MainAxis(node), 1 - MainAxis(node), Line(node, inner));
        float Spare() => inner[main] - items.Sum(item => item.Size[main] + item.Margin.Sum[main]);
        var spare = Spare();
        float Weight(Item item) => spare > 0 ? Or(item.Node.Style.FlexGrow, 0) : Or(item.Node.Style.FlexShrink, 0) * item.Size[main];
        var weights = items.Sum(Weight);
        foreach (var item in items.Where(_ => weights > 0))
        {
            var size = item.Size;
            size[main] = Limit(item.Node, main, size[main] + (spare * Weight(item) / weights), inner);
            item.Size = size;
        }

        var next = Spare() * node.Style.JustifyContent switch
        {
            LayoutJustify.FlexStart => 0,
            LayoutJustify.Center => 0.5f,
            LayoutJustify.FlexEnd => 1,
            var other => throw MissingExterns.Report($"justify-content: {other}"),
        };
        foreach (var item in items)
        {
            var (child, size, margin) = (item.Node, item.Size, item.Margin);
            var share = Alignment(node, child) switch { LayoutAlign.Center => 0.5f, LayoutAlign.FlexEnd => 1, _ => 0 };
            var offset = new FlexEdges(child.Style.position, inner, float.NaN);
            var position = origin + margin.Near
                + new Vector2(Or(offset.Near.x, -Or(offset.Far.x, 0)), Or(offset.Near.y, -Or(offset.Far.y, 0)));
            position[main] += next;
            position[cross] += share * (inner[cross] - size[cross] - margin.Sum[cross]);
            next += size[main] + margin.Sum[main];
            Place(child, position, size, inner);
        }
    }

    private static void PlaceAbsolute(LayoutNode node, Vector2 origin, Vector2 space, Vector2 fallback)
    {
        var (inset, margin) = (new FlexEdges(node.Style.position, space, float.NaN), new FlexEdges(node.Style.margin, space.x));
        var (stated, between) = (Stated(node, space), space - inset.Sum - margin.Sum);
        var size = Measure(node, new Vector2(Or(stated.x, between.x), Or(stated.y, between.y)), space);
        var fromFar = space - inset.Far - margin.Sum - size;
        var position = new Vector2(Or(inset.Near.x, Or(fromFar.x, fallback.x)), Or(inset.Near.y, Or(fromFar.y, fallback.y)));
        Place(node, origin + margin.Near + position, size, space);
    }

    private static void Collapse(LayoutNode node)
    {
        ref var result = ref node.Layout;
        result.Position[0] = result.Position[1] = result.Dimensions[0] = result.Dimensions[1] = 0;
        (node.IsDirty, node.HasNewLayout) = (false, true);
        foreach (var child in node)
        {
            Collapse(child);
        }
    }

    private static Vector2 Stated(LayoutNode node, Vector2 space) =>
        new(FlexEdges.Resolve(node.Style.dimensions[0], space.x), FlexEdges.Resolve(node.Style.dimensions[1], space.y));

    private static float Limit(LayoutNode node, int axis, float size, Vector2 space) => Mathf.Max(
        Or(FlexEdges.Resolve(node.Style.minDimensions[axis], space[axis]), 0),
        Mathf.Min(size, Or(FlexEdges.Resolve(node.Style.maxDimensions[axis], space[axis]), size)));

    private static int MainAxis(LayoutNode node) => (node.Style.FlexDirection, node.Style.FlexWrap) switch
    {
        (LayoutFlexDirection.Row, LayoutWrap.NoWrap) => 0,
        (LayoutFlexDirection.Column, LayoutWrap.NoWrap) => 1,
        var other => throw MissingExterns.Report($"the flex flow {other}"),
    };

    private static LayoutAlign Alignment(LayoutNode parent, LayoutNode child) =>
        child.Style.AlignSelf == LayoutAlign.Auto ? parent.Style.AlignItems : child.Style.AlignSelf;

    private static float Or(float value, float otherwise) => float.IsNaN(value) ? otherwise : value;

    private sealed class Item(LayoutNode node, Vector2 size, FlexEdges margin)
    {
        public LayoutNode Node { get; } = node;

        public Vector2 Size { get; set; } = size;

        public FlexEdges Margin { get; } = margin;
    }
}
