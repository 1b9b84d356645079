using System.Collections.Generic;
using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>
    /// Sits on an object that a rule has fired on, until the run ends. A pooled dialog that is closed
    /// and opened again within one frame looks unchanged from outside; only OnEnable tells.
    /// </summary>
    [AddComponentMenu("")]
    internal sealed class ActivationCounter : MonoBehaviour
    {
        private static readonly HashSet<ActivationCounter> Live = new HashSet<ActivationCounter>(new Mirror.SameObject());

        internal int Count { get; private set; }

        internal static void AddTo(GameObject target)
        {
            if (!target.TryGetComponent(out ActivationCounter _))
            {
                target.AddComponent<ActivationCounter>().hideFlags = HideFlags.HideInInspector;
            }
        }

        internal static void RemoveAll()
        {
            foreach (var counter in Live)
            {
                Destroy(counter);
            }
            Live.Clear();
        }

        private void Awake() => Live.Add(this);

        private void OnEnable() => Count++;

        private void OnDestroy() => Live.Remove(this);
    }
}
