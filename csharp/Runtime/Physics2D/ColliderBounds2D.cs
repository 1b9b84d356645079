using System.Collections.Generic;
using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>Lets the bridge aim at 2D colliders.</summary>
    internal static class ColliderBounds2D
    {
        private static readonly List<Collider2D> Parts = new List<Collider2D>();

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Register() => Extensions.Colliders2D = Read;

        private static bool Read(GameObject target, bool deep, out Bounds bounds)
        {
            return Projection.TryEnclose(target, deep, Parts, part => part.enabled ? part.bounds : (Bounds?)null, out bounds);
        }
    }
}
