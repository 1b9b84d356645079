namespace Simulation;

[Supplies(typeof(CanvasGroup))]
internal sealed class CanvasGroupPeer : BehaviourPeer
{
    public float alpha { get; set => Change(ref field, Mathf.Clamp01(value)); } = 1;

    public bool interactable { get; set => Change(ref field, value); } = true;

    public bool blocksRaycasts { get; set => Change(ref field, value); } = true;

    public bool ignoreParentGroups { get; set => Change(ref field, value); }

    protected override void OnRunningChanged() => Owner.Broadcast(Message.OnCanvasGroupChanged);

    private void Change<T>(ref T setting, T value) where T : IEquatable<T>
    {
        if (!setting.Equals(value))
        {
            setting = value;
            Owner.Broadcast(Message.OnCanvasGroupChanged);
        }
    }
}
