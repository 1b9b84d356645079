namespace Simulation;

[Supplies(typeof(RectTransform), Ignored = "ForceUpdateRectTransforms")]
internal sealed class RectTransformPeer : TransformPeer
{
    private static readonly Vector2 Centre = new(0.5f, 0.5f);

    public Rect rect { get; private set; }

    public Vector2 anchorMin { get; set => Change(ref field, value); } = Centre;

    public Vector2 anchorMax { get; set => Change(ref field, value); } = Centre;

    public Vector2 pivot { get; set => Change(ref field, value); } = Centre;

    public Vector2 sizeDelta { get; set => Change(ref field, value); } = new(100, 100);

    private Vector2 offset;

    public Vector2 anchoredPosition
    {
        get => offset;
        set => Change(ref offset, value);
    }

    public Object drivenByObject { get; set; }

    public DrivenTransformProperties drivenProperties { get; set; }

    private Rect ParentRect => (Above as RectTransformPeer)?.rect ?? default;

    /// <summary>The point in the parent from which <see cref="anchoredPosition"/> is measured.</summary>
    private Vector2 Origin => ParentRect.min + (ParentRect.size * (anchorMin + ((anchorMax - anchorMin) * pivot)));

    public override void LayOut()
    {
        var point = Origin + offset;
        Translate(new Vector3(point.x, point.y, localPosition.z));

        var size = (ParentRect.size * (anchorMax - anchorMin)) + sizeDelta;
        var next = new Rect(-pivot * size, size);
        if (next.Equals(rect))
        {
            return;
        }
        rect = next;
        for (var i = 0; i < Owner.Children.Count; i++)
        {
            Owner.Children[i].Transform.LayOut();
        }
        Owner.Send(Message.OnRectTransformDimensionsChange);
    }

    protected override void OnMovedByScript() => offset = (Vector2)localPosition - Origin;

    private void Change(ref Vector2 setting, Vector2 value)
    {
        if (!setting.Equals(value))
        {
            setting = value;
            LayOut();
        }
    }
}
