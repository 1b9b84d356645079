using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace StateBridge.Runtime
{
    /// <summary>Sends the events of Enter, Escape and the arrow keys to the selected object.</summary>
    internal static class Navigator
    {
        /// <summary>Returns whether anything took the event.</summary>
        internal static bool Send(SbNavigation navigation)
        {
            var system = EventSystem.current;
            var selected = Raycaster.IsListening(system) ? system.currentSelectedGameObject : null;
            if (!selected)
            {
                return false;
            }
            if (selected.TryGetComponent(out Selectable control))
            {
                if (!control.IsInteractable())
                {
                    return false;
                }
                if (Widget.For(control)?.TakeKey(navigation) ?? false)
                {
                    return true;
                }
            }
            return system.sendNavigationEvents && navigation switch
            {
                SbNavigation.Submit => ExecuteEvents.Execute(selected, new BaseEventData(system), ExecuteEvents.submitHandler),
                SbNavigation.Cancel => ExecuteEvents.Execute(selected, new BaseEventData(system), ExecuteEvents.cancelHandler),
                SbNavigation.Left => Move(system, MoveDirection.Left, Vector2.left),
                SbNavigation.Right => Move(system, MoveDirection.Right, Vector2.right),
                SbNavigation.Up => Move(system, MoveDirection.Up, Vector2.up),
                _ => Move(system, MoveDirection.Down, Vector2.down),
            };
        }

        private static bool Move(EventSystem system, MoveDirection direction, Vector2 vector)
        {
            var data = new AxisEventData(system) { moveDir = direction, moveVector = vector };
            return ExecuteEvents.Execute(system.currentSelectedGameObject, data, ExecuteEvents.moveHandler);
        }
    }
}
