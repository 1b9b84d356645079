using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace StateBridge.Runtime
{
    /// <summary>The bridge's one object, made when first needed. It runs coroutines, and is in no snapshot.</summary>
    [AddComponentMenu("")]
    internal sealed class Host : MonoBehaviour
    {
        private static Host instance;
        private static GameObject own;

        internal static Host Instance
        {
            get
            {
                if (!instance)
                {
                    own = new GameObject("StateBridge") { hideFlags = HideFlags.HideInHierarchy };
                    DontDestroyOnLoad(own);
                    instance = own.AddComponent<Host>();
                }
                return instance;
            }
        }

        /// <summary>The DontDestroyOnLoad scene, which only an object in it can name.</summary>
        internal static Scene KeptScene => Instance.gameObject.scene;

        internal static bool IsHost(GameObject candidate) => ReferenceEquals(candidate, own);

        /// <summary>Runs a coroutine so that its end, or its exception, can be waited for.</summary>
        internal static Task Run(IEnumerator routine)
        {
            var outcome = new TaskCompletionSource<object>();
            Instance.StartCoroutine(Supervise(routine, outcome));
            return outcome.Task;
        }

        private static IEnumerator Supervise(IEnumerator routine, TaskCompletionSource<object> outcome)
        {
            var nested = new Stack<IEnumerator>();
            nested.Push(routine);
            while (nested.Count > 0)
            {
                object awaited;
                try
                {
                    if (!nested.Peek().MoveNext())
                    {
                        nested.Pop();
                        continue;
                    }
                    awaited = nested.Peek().Current;
                }
                catch (Exception error)
                {
                    outcome.SetException(error);
                    yield break;
                }
                if (awaited is IEnumerator inner)
                {
                    nested.Push(inner);
                }
                else
                {
                    yield return awaited;
                }
            }
            outcome.SetResult(null);
        }
    }
}
