using System.Collections.Generic;
using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>Lets the bridge aim at 3D colliders.</summary>
    internal static class ColliderBounds
    {
        private static readonly List<Collider> Parts = new List<Collider>();

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Register() => Extensions.Colliders = Read;

        private static bool Read(GameObject target, bool deep, out Bounds bounds)
        {
            return Projection.TryEnclose(target, deep, Parts, part => part.enabled ? part.bounds : (Bounds?)null, out bounds);
        }
    }
}
