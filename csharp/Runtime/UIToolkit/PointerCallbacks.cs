using System;
using System.Linq;
using System.Reflection;
using UnityEngine.UIElements;

namespace StateBridge.Runtime
{
    /// <summary>
    /// Reads the internal mask by which Unity's dispatcher passes over an element's callbacks. A category is added
    /// when a callback is registered and never taken away, so a no is certain and a yes is not.
    /// </summary>
    internal static class PointerCallbacks
    {
        private static readonly Func<VisualElement, bool> Test = FindTest();

        /// <summary>True also in a version of Unity that has no such mask.</summary>
        internal static bool MayBeOn(VisualElement element) => Test(element);

        private static Func<VisualElement, bool> FindTest()
        {
            var mask = Mask();
            var trickles = Find<Func<VisualElement, int, bool>>("HasTrickleDownEventCallbacks");
            var bubbles = Find<Func<VisualElement, int, bool>>("HasBubbleUpEventCallbacks");
            if (mask != 0 && trickles != null && bubbles != null)
            {
                return element => trickles(element, mask) || bubbles(element, mask);
            }
            // Unity 2022.3 has one mask for both directions.
            var categories = Find<Func<VisualElement, int>>("get_eventCallbackCategories");
            return element => mask == 0 || categories == null || (categories(element) & mask) != 0;
        }

        /// <summary>Mouse events and clicks are in the pointer's categories, whose number differs between versions.</summary>
        private static int Mask()
        {
            var type = typeof(VisualElement).Assembly.GetType("UnityEngine.UIElements.EventCategory");
            var categories = type?.GetFields(BindingFlags.Static | BindingFlags.Public) ?? Array.Empty<FieldInfo>();
            return categories
                .Where(category => category.Name.StartsWith("Pointer", StringComparison.Ordinal))
                .Aggregate(0, (mask, category) => category.GetRawConstantValue() is int bit ? mask | (1 << bit) : mask);
        }

        private static T Find<T>(string name)
            where T : Delegate
        {
            return typeof(VisualElement).GetMethods(BindingFlags.Instance | BindingFlags.NonPublic)
                .Where(method => method.Name == name)
                .Select(method => Delegate.CreateDelegate(typeof(T), method, throwOnBindFailure: false) as T)
                .FirstOrDefault(bound => bound != null);
        }
    }
}
