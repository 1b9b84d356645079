using System.Reflection;

namespace Simulation;

/// <summary>One class of engine object, with its live instances, so that a search by type need not visit the rest.</summary>
internal sealed class ObjectClass
{
    private static readonly Dictionary<Type, ObjectClass> Known = [];

    private static readonly Dictionary<Type, Type> PeerTypes = typeof(ObjectClass).Assembly.GetTypes()
        .Where(typeof(ObjectPeer).IsAssignableFrom)
        .SelectMany(peer => peer.GetCustomAttributes<SuppliesAttribute>(false).Select(mark => (mark.UnityType, peer)))
        .ToDictionary(pair => pair.UnityType, pair => pair.peer);

    /// <summary>The class itself, its bases and its interfaces. Mono's own test of a type is slow.</summary>
    private readonly Type[] kinds;

    private ObjectClass(Type type)
    {
        var lineage = new List<Type>();
        for (var ancestor = type; ancestor != null; ancestor = ancestor.BaseType)
        {
            lineage.Add(ancestor);
        }
        kinds = [.. lineage, .. type.GetInterfaces()];
        PeerType = PeerTypes[lineage.First(PeerTypes.ContainsKey)];
    }

    /// <summary>The peer of the nearest class that has one.</summary>
    public Type PeerType { get; }

    public HashSet<ObjectPeer> Instances { get; } = [];

    public static ObjectClass Of(Type type) =>
        Known.TryGetValue(type, out var known) ? known : Known[type] = new ObjectClass(type);

    public static IEnumerable<ObjectPeer> InstancesOf(Type type) =>
        Known.Values.Where(known => known.Is(type)).SelectMany(known => known.Instances);

    public bool Is(Type type)
    {
        foreach (var kind in kinds)
        {
            if (ReferenceEquals(kind, type))
            {
                return true;
            }
        }
        return false;
    }
}
