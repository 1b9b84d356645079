namespace Simulation;

/// <summary>The children of an object, or the roots of a scene. Each member remembers where it last was.</summary>
internal sealed class Siblings
{
    private readonly List<GameObjectPeer> members = [];

    public int Count => members.Count;

    public GameObjectPeer this[int index] => members[index];

    public List<GameObjectPeer>.Enumerator GetEnumerator() => members.GetEnumerator();

    public void Insert(int index, GameObjectPeer node)
    {
        members.Insert(index, node);
        node.LastSiblingIndex = index;
    }

    public void Remove(GameObjectPeer node) => members.RemoveAt(IndexOf(node));

    public int IndexOf(GameObjectPeer node)
    {
        if (node.LastSiblingIndex >= Count || members[node.LastSiblingIndex] != node)
        {
            for (var i = 0; i < Count; i++)
            {
                members[i].LastSiblingIndex = i;
            }
        }
        return node.LastSiblingIndex;
    }

    /// <summary>Destroys every member. It starts at the end, where removing one is cheap.</summary>
    public void DestroyAll()
    {
        using var lease = ListPool<GameObjectPeer>.Get(out var doomed);
        Marshalling.Fill(doomed, members);
        for (var i = doomed.Count - 1; i >= 0; i--)
        {
            doomed[i].DestroyNow();
        }
    }
}
