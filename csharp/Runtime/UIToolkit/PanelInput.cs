using System;
using UnityEngine;
using UnityEngine.UIElements;

namespace StateBridge.Runtime
{
    /// <summary>Gives events straight to a panel, which needs neither an EventSystem nor the window's focus.</summary>
    internal static class PanelInput
    {
        /// <summary>Sends the event and gives it back to its pool. With no target, the panel chooses one.</summary>
        internal static void Send(IPanel panel, EventBase pooled, VisualElement target = null)
        {
            using (pooled)
            {
                if (target != null)
                {
                    pooled.target = target;
                }
                Guard(() => panel?.visualTree?.SendEvent(pooled));
            }
        }

        /// <summary>An exception from a callback of the game's is no fault of the bridge.</summary>
        internal static void Guard(Action action)
        {
            try
            {
                action();
            }
            catch (Exception error)
            {
                Debug.LogException(error);
            }
        }

        /// <summary>A keyboard gives the code and the character in events of their own.</summary>
        internal static void Key(IPanel panel, KeyCode code, char character = '\0')
        {
            if (code != KeyCode.None)
            {
                Send(panel, KeyDownEvent.GetPooled('\0', code, ModifiersOf(code)));
            }
            if (character != '\0')
            {
                Send(panel, KeyDownEvent.GetPooled(character, KeyCode.None, EventModifiers.None));
            }
        }

        /// <summary>Sends the key, and the navigation event that Unity makes of it.</summary>
        internal static void Navigate(IPanel panel, VisualElement focused, SbNavigation navigation)
        {
            var (code, direction) = navigation switch
            {
                SbNavigation.Submit => (KeyCode.Return, NavigationMoveEvent.Direction.None),
                SbNavigation.Cancel => (KeyCode.Escape, NavigationMoveEvent.Direction.None),
                SbNavigation.Left => (KeyCode.LeftArrow, NavigationMoveEvent.Direction.Left),
                SbNavigation.Right => (KeyCode.RightArrow, NavigationMoveEvent.Direction.Right),
                SbNavigation.Up => (KeyCode.UpArrow, NavigationMoveEvent.Direction.Up),
                _ => (KeyCode.DownArrow, NavigationMoveEvent.Direction.Down),
            };
            Key(panel, code, code == KeyCode.Return ? '\n' : '\0');
            // A text field has used the key, and would take a submit as a wish to edit again.
            if (!focused.ClassListContains(TextInputBaseField<string>.ussClassName) && focused.panel == panel)
            {
                EventBase meaning = navigation switch
                {
                    SbNavigation.Submit => NavigationSubmitEvent.GetPooled(EventModifiers.None),
                    SbNavigation.Cancel => NavigationCancelEvent.GetPooled(EventModifiers.None),
                    _ => NavigationMoveEvent.GetPooled(direction),
                };
                Send(panel, meaning, focused);
            }
            Send(panel, KeyUpEvent.GetPooled('\0', code, ModifiersOf(code)));
        }

        /// <summary>Unity marks Backspace and the arrows as function keys, and a field knows them only so.</summary>
        private static EventModifiers ModifiersOf(KeyCode code)
        {
            return code == KeyCode.Return || code == KeyCode.Escape ? EventModifiers.None : EventModifiers.FunctionKey;
        }
    }
}
