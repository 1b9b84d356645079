using UnityEngine.UIElements;

namespace StateBridge.Runtime
{
    /// <summary>Says which element would take a press. Unity tells whether an element has callbacks, but not for what.</summary>
    internal static unsafe class ElementHandlers
    {
        /// <summary>The standard control that the element is, or is a part of.</summary>
        internal static VisualElement Control(VisualElement element)
        {
            while (element != null
                && !(element is Button || element is RepeatButton || element.ClassListContains(BaseField<int>.ussClassName)))
            {
                element = element.hierarchy.parent;
            }
            return element;
        }

        /// <summary>The control, or else the nearest element that may listen. Null if none can.</summary>
        internal static VisualElement Receiver(VisualElement element)
        {
            if (Control(element) is VisualElement control)
            {
                return control;
            }
            // Text always has callbacks of Unity's own, and so has the panel's container.
            for (var level = element; level.hierarchy.parent != null; level = level.hierarchy.parent)
            {
                if (IsCustom(level) || (!(level is TextElement) && (level.HasBubbleUpHandlers() || level.HasTrickleDownHandlers())))
                {
                    return level;
                }
            }
            return element is TextElement ? element : null;
        }

        /// <summary>A class of the game's own can handle events, and choose its hit area, by overriding methods.</summary>
        internal static bool IsCustom(VisualElement element) => element.GetType().Assembly != typeof(VisualElement).Assembly;

        /// <summary>Adds a fact that carries the handlers.</summary>
        internal static ref SbFact AddFact(SbFactKind kind, VisualElement element, ElementTree tree, FactWriter facts)
        {
            var (node, receiver) = (tree.Of(element), Node.IdOf(tree.Of(Receiver(element))));
            ref var fact = ref facts.Add(kind, node);
            fact.nodes[1] = fact.nodes[2] = receiver;
            return ref fact;
        }
    }
}
