namespace Simulation;

internal sealed partial class GameObjectPeer
{
    private enum Reach
    {
        Self,
        Descendants,
        Ancestors,
    }

    /// <summary>Like all messages, this reaches the scripts of active objects whether or not they are enabled.</summary>
    public void Send(Message message) => Deliver(message, Reach.Self);

    public void Broadcast(Message message) => Deliver(message, Reach.Descendants);

    public void SendMessage(string name, object value, SendMessageOptions options) => Deliver(name, value, options, Reach.Self);

    public void SendMessageUpwards(string name, object value, SendMessageOptions options) =>
        Deliver(name, value, options, Reach.Ancestors);

    public void BroadcastMessage(string name, object value, SendMessageOptions options) =>
        Deliver(name, value, options, Reach.Descendants);

    private void Deliver(Message message, Reach reach)
    {
        if (!activeInHierarchy)
        {
            return;
        }
        using var lease = ListPool<MonoBehaviourPeer>.Get(out var scripts);
        CollectScripts(scripts, reach);
        foreach (var script in scripts)
        {
            script.Send(message);
        }
    }

    private void Deliver(string name, object value, SendMessageOptions options, Reach reach)
    {
        using var lease = ListPool<MonoBehaviourPeer>.Get(out var scripts);
        CollectScripts(scripts, reach);
        var received = false;
        foreach (var script in scripts)
        {
            received |= script.Send(name, value);
        }
        if (!received && options == SendMessageOptions.RequireReceiver)
        {
            LogPeer.Error($"{(reach == Reach.Descendants ? "BroadcastMessage" : "SendMessage")} {name} has no receiver!");
        }
    }

    private void CollectScripts(List<MonoBehaviourPeer> scripts, Reach reach)
    {
        for (var i = 1; activeInHierarchy && i < Components.Count; i++)
        {
            if (Components[i] is MonoBehaviourPeer { didAwake: true } script)
            {
                scripts.Add(script);
            }
        }
        for (var i = 0; reach == Reach.Descendants && activeInHierarchy && i < Children.Count; i++)
        {
            Children[i].CollectScripts(scripts, reach);
        }
        if (reach == Reach.Ancestors)
        {
            Parent?.CollectScripts(scripts, reach);
        }
    }
}
