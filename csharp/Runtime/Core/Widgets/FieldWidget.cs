using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>A text field. Keys go through the field's own handling, so its validation and limits apply.</summary>
    internal abstract class FieldWidget : Widget
    {
        /// <summary>Laying out the label after every key of a long text would take the square of its length.</summary>
        private const int KeysShownSingly = 256;

        internal override SbRole Role => SbRole.Field;

        internal override SbStatusFlag Flags => (IsFocused ? SbStatusFlag.Focused : 0) | (IsReadOnly ? SbStatusFlag.ReadOnly : 0);

        protected override SbMarkup Markup => SbMarkup.Field;

        protected abstract bool IsFocused { get; }

        protected abstract bool IsReadOnly { get; }

        protected abstract bool IsPassword { get; }

        protected abstract bool EnterStartsLine { get; }

        internal override void Type(string text, FactWriter facts)
        {
            // Games listen to these fields, and an exception of theirs is no fault of the bridge.
            try
            {
                Replace(text);
            }
            catch (System.Exception error)
            {
                Debug.LogException(error);
            }
            facts.Text(Text);
            facts.Text(Disguise(Text));
        }

        internal override bool TakeKey(SbNavigation key)
        {
            if (!IsFocused)
            {
                return false;
            }
            try
            {
                Press(key);
            }
            catch (System.Exception error)
            {
                Debug.LogException(error);
            }
            return true;
        }

        protected override string Disguise(string text) => IsPassword ? new string('*', text?.Length ?? 0) : text;

        protected abstract void Process(Event key);

        protected abstract void UpdateLabel();

        /// <summary>Sets the whole text, as the engine does with what an on-screen keyboard holds.</summary>
        protected abstract void TakeFromScreenKeyboard(string text);

        /// <summary>The fields act on Enter in their own event loop, which cannot be fed.</summary>
        protected abstract void PressEnter();

        protected abstract void Deactivate();

        private void Press(SbNavigation key)
        {
            if (key == SbNavigation.Submit && !EnterStartsLine)
            {
                PressEnter();
                return;
            }
            var code = key switch
            {
                SbNavigation.Submit => KeyCode.None,
                SbNavigation.Cancel => KeyCode.Escape,
                SbNavigation.Left => KeyCode.LeftArrow,
                SbNavigation.Right => KeyCode.RightArrow,
                SbNavigation.Up => KeyCode.UpArrow,
                _ => KeyCode.DownArrow,
            };
            Process(new Event { type = EventType.KeyDown, keyCode = code, character = key == SbNavigation.Submit ? '\n' : '\0' });
            if (key == SbNavigation.Cancel)
            {
                Deactivate();
            }
            UpdateLabel();
        }

        private void Replace(string text)
        {
            if (TouchScreenKeyboard.isSupported && !TouchScreenKeyboard.isInPlaceEditingAllowed)
            {
                TakeFromScreenKeyboard(text);
                return;
            }
            if (!string.IsNullOrEmpty(Text))
            {
                // Apple's platforms select all with Command, the others with Control.
                Process(new Event { type = EventType.KeyDown, keyCode = KeyCode.A, modifiers = EventModifiers.Control | EventModifiers.Command });
                Process(new Event { type = EventType.KeyDown, keyCode = KeyCode.Backspace });
                UpdateLabel();
            }
            // A game may close the field once it has what it wants.
            for (var index = 0; index < text.Length && IsFocused; index++)
            {
                Process(new Event { type = EventType.KeyDown, character = text[index] });
                if (index < KeysShownSingly)
                {
                    UpdateLabel();
                }
            }
            if (text.Length > KeysShownSingly && IsFocused)
            {
                UpdateLabel();
            }
        }
    }
}
