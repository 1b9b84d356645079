namespace Simulation;

internal sealed partial class GameObjectPeer
{
    /// <summary>The Transform is always the first.</summary>
    [NonSerialized] public readonly List<ComponentPeer> Components = [];
    [NonSerialized] public TransformPeer Transform;

    public Transform transform => (Transform)Transform.Managed;

    public T PeerOf<T>() where T : ComponentPeer
    {
        foreach (var component in Components)
        {
            if (component is T match)
            {
                return match;
            }
        }
        return null;
    }

    /// <summary>Adds a component and runs its constructor, but does not wake it.</summary>
    public ComponentPeer Attach(Type type)
    {
        var component = (ComponentPeer)Peers.Create(type);
        component.Owner = this;
        if (component is TransformPeer replacement && Transform is { } old)
        {
            Components[0] = Transform = replacement;
            replacement.TakeOver(old);
            Peers.Detach(old);
        }
        else
        {
            Transform ??= component as TransformPeer;
            Components.Add(component);
        }
        (component as MonoBehaviourPeer)?.Construct();
        return component;
    }

    public Component Internal_AddComponentWithType(Type type)
    {
        if (type.IsAbstract || !type.IsSubclassOf(typeof(Component)))
        {
            LogPeer.Error($"Can't add '{type.Name}' to {Name}: it is abstract or not a Component.");
            return null;
        }
        var script = ScriptType.Of(type);
        if (script.ExclusiveType != null && GetComponent(script.ExclusiveType) is { } rival)
        {
            Debug.Log(
                $"Can't add '{type.Name}' to {Name} because a '{rival.GetType().Name}' is already added to the game object!");
            return null;
        }
        foreach (var required in script.Requirements)
        {
            if (GetComponent(required) is null && Internal_AddComponentWithType(required) is null)
            {
                return null;
            }
        }
        var component = Attach(type);
        component.Refresh();
        return (Component)component.Managed;
    }

    public int GetComponentCount() => Components.Count;

    public Component QueryComponentAtIndex(int index) => (Component)Components[index].Managed;

    public int GetComponentIndex(Component component) => Components.IndexOf((ComponentPeer)component.Peer());

    public Component GetComponent(Type type)
    {
        foreach (var component in Components)
        {
            if (component.Class.Is(type))
            {
                return (Component)component.Managed;
            }
        }
        return null;
    }

    public Component GetComponentByName(string name)
    {
        foreach (var component in Components)
        {
            for (var type = component.Managed.GetType(); type != null; type = type.BaseType)
            {
                if (type.Name == name || type.FullName == name)
                {
                    return (Component)component.Managed;
                }
            }
        }
        return null;
    }

    public Component TryGetComponentInternal(Type type) => GetComponent(type);

#pragma warning disable CS8500 // The caller passes the address just after the reference that receives the result.
    public unsafe void GetComponentFastPath(Type type, IntPtr afterResult) => ((object*)afterResult)[-1] = GetComponent(type);
#pragma warning restore CS8500

    public void TryGetComponentFastPath(Type type, IntPtr afterResult) => GetComponentFastPath(type, afterResult);

    public Component GetComponentInChildren(Type type, bool includeInactive)
    {
        var found = GetComponent(type);
        for (var i = 0; found is null && i < Children.Count; i++)
        {
            if (includeInactive || Children[i].activeSelf)
            {
                found = Children[i].GetComponentInChildren(type, includeInactive);
            }
        }
        return found;
    }

    public Component GetComponentInParent(Type type, bool includeInactive) =>
        (includeInactive || activeInHierarchy ? GetComponent(type) : null) ?? Parent?.GetComponentInParent(type, includeInactive);

    public Array GetComponentsInternal(
        Type type, bool typedArray, bool recursive, bool includeInactive, bool upwards, object list)
    {
        using var lease = ListPool<Object>.Get(out var found);
        if (recursive && upwards)
        {
            for (var node = this; node != null; node = node.Parent)
            {
                if (includeInactive || node.activeInHierarchy)
                {
                    node.Collect(type, found, recursive: false, includeInactive);
                }
            }
        }
        else
        {
            Collect(type, found, recursive, includeInactive);
        }
        if (list == null)
        {
            return Marshalling.ToArray(found, typedArray ? type : typeof(Component));
        }
        Marshalling.FillUntyped(list, found);
        return null;
    }

    private void Collect(Type type, List<Object> found, bool recursive, bool includeInactive)
    {
        foreach (var component in Components)
        {
            if (component.Class.Is(type))
            {
                found.Add(component.Managed);
            }
        }
        for (var i = 0; recursive && i < Children.Count; i++)
        {
            if (includeInactive || Children[i].activeSelf)
            {
                Children[i].Collect(type, found, recursive, includeInactive);
            }
        }
    }
}
