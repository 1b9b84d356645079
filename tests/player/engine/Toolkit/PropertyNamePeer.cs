namespace Simulation;

/// <summary>A name's id is a hash of it, and 0 for the empty name.</summary>
[Supplies(typeof(PropertyNameUtils))]
internal static class PropertyNamePeer
{
    public static PropertyName PropertyNameFromString(string name) => new(string.IsNullOrEmpty(name) ? 0 : name.GetHashCode());
}
