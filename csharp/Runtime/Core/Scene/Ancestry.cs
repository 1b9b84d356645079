using System.Collections.Generic;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace StateBridge.Runtime
{
    /// <summary>
    /// What an object's own components and its ancestors' mean for it, gathered in one walk upwards.
    /// The one instance is filled anew by each <see cref="Of"/>.
    /// </summary>
    internal sealed unsafe class Ancestry
    {
        private static readonly Ancestry Shared = new Ancestry();
        private readonly List<Component> components = new List<Component>();
        private Handler press;
        private Handler click;
        private Handler drag;
        private bool groupsAreCutOff;
        private bool filtersAreCutOff;

        /// <summary>The groups that apply, and whether each can also stop raycasts. The nearest is first.</summary>
        internal List<(CanvasGroup Group, bool Filters)> Groups { get; } = new List<(CanvasGroup, bool)>();

        internal List<UIBehaviour> Masks { get; } = new List<UIBehaviour>();

        /// <summary>Enabled or not. The nearest is first.</summary>
        internal List<Canvas> Canvases { get; } = new List<Canvas>();

        /// <summary>The control that a press would reach first, enabled or not.</summary>
        internal Selectable Control { get; private set; }

        internal bool HasRaycaster { get; private set; }

        /// <summary>Whether a filter of the game's own has a say in where the object is hit.</summary>
        internal bool IsFiltered { get; private set; }

        internal bool IsScrollView { get; private set; }

        internal int Activations { get; private set; }

        internal static Ancestry Of(GameObject target)
        {
            Shared.Gather(target);
            return Shared;
        }

        internal bool HasOwnHandler(GameObject target)
        {
            return ReferenceEquals(press.Object, target) || ReferenceEquals(click.Object, target) || ReferenceEquals(drag.Object, target);
        }

        /// <summary>Adds a fact that carries the handlers.</summary>
        internal ref SbFact AddFact(SbFactKind kind, Node node, Mirror mirror)
        {
            var (presses, clicks, drags) = (mirror.Of(press.Object), mirror.Of(click.Object), mirror.Of(drag.Object));
            ref var fact = ref mirror.Facts.Add(kind, node);
            fact.nodes[1] = Node.IdOf(presses);
            fact.nodes[2] = Node.IdOf(clicks);
            fact.nodes[3] = Node.IdOf(drags);
            return ref fact;
        }

        private void Gather(GameObject target)
        {
            press = click = drag = default;
            groupsAreCutOff = filtersAreCutOff = HasRaycaster = IsFiltered = IsScrollView = false;
            Control = null;
            Activations = 0;
            Groups.Clear();
            Masks.Clear();
            Canvases.Clear();
            var isOwn = true;
            for (var level = target.transform; level; level = level.parent, isOwn = false)
            {
                level.GetComponents(components);
                var (canvasesBelow, isUnhandled) = (Canvases.Count, !press.IsTaken && !click.IsTaken);
                foreach (var component in components)
                {
                    if (component is Behaviour behaviour)
                    {
                        Note(behaviour, isOwn, isUnhandled, canvasesBelow == 0);
                    }
                }
                press.EndLevel();
                click.EndLevel();
                drag.EndLevel();
                filtersAreCutOff |= Canvases.Count > canvasesBelow && Canvases[canvasesBelow].overrideSorting;
            }
        }

        private void Note(Behaviour behaviour, bool isOwn, bool isUnhandled, bool isInNearestCanvas)
        {
            switch (behaviour)
            {
                case Canvas canvas:
                    Canvases.Add(canvas);
                    return;
                case CanvasGroup group:
                    if (!groupsAreCutOff && group.enabled)
                    {
                        Groups.Add((group, !filtersAreCutOff));
                        groupsAreCutOff = group.ignoreParentGroups;
                    }
                    return;
                case Mask _:
                case RectMask2D _:
                    if (!filtersAreCutOff && behaviour.enabled)
                    {
                        Masks.Add((UIBehaviour)behaviour);
                    }
                    return;
                case BaseRaycaster _:
                    HasRaycaster |= isInNearestCanvas && behaviour.enabled;
                    return;
                case ActivationCounter counter when isOwn:
                    Activations = counter.Count;
                    return;
                case Selectable control when isUnhandled && ReferenceEquals(Control, null):
                    Control = control;
                    break;
                case ScrollRect _ when isOwn:
                    IsScrollView = true;
                    break;
            }
            IsFiltered |= behaviour is ICanvasRaycastFilter
                && (behaviour.GetType() != typeof(Image) || ((Image)behaviour).alphaHitTestMinimumThreshold > 0);
            if (behaviour is IEventSystemHandler && behaviour.enabled)
            {
                NoteHandler(behaviour);
            }
        }

        private void NoteHandler(Behaviour handler)
        {
            if (handler is IPointerDownHandler)
            {
                press.Offer(handler, EventTriggerType.PointerDown, EventTriggerType.PointerUp);
            }
            if (handler is IPointerClickHandler)
            {
                click.Offer(handler, EventTriggerType.PointerClick, EventTriggerType.PointerClick);
            }
            if (handler is IDragHandler)
            {
                drag.Offer(handler, EventTriggerType.Drag, EventTriggerType.EndDrag);
            }
        }

        /// <summary>The nearest object that takes one kind of event.</summary>
        private struct Handler
        {
            private bool isClosed;

            /// <summary>Null if nothing takes the event, or if what takes it does nothing with it.</summary>
            internal GameObject Object { get; private set; }

            internal bool IsTaken { get; private set; }

            internal void Offer(Behaviour handler, EventTriggerType kind, EventTriggerType other)
            {
                IsTaken = true;
                if (!isClosed && Listens(handler, kind, other))
                {
                    Object = handler.gameObject;
                }
            }

            internal void EndLevel() => isClosed = IsTaken;

            /// <summary>An EventTrigger takes every kind of event, also those that it has no entry for.</summary>
            private static bool Listens(Behaviour handler, EventTriggerType kind, EventTriggerType other)
            {
                if (handler.GetType() != typeof(EventTrigger))
                {
                    return true;
                }
                foreach (var entry in ((EventTrigger)handler).triggers)
                {
                    if (entry.eventID == kind || entry.eventID == other)
                    {
                        return true;
                    }
                }
                return false;
            }
        }
    }
}
