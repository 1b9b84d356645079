using System.Text;
using TMPro;
using UnityEngine;

namespace StateBridge.Runtime
{
    internal static class TmpWidgets
    {
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Register() => Extensions.TextMeshPro = For;

        private static Widget For(Component component)
        {
            return component switch
            {
                TMP_Text label => new TmpLabel(label),
                TMP_InputField field => new TmpField(field),
                TMP_Dropdown dropdown => new TmpDropdown(dropdown),
                _ => (Widget)null,
            };
        }
    }

    internal sealed class TmpLabel : Widget
    {
        private readonly TMP_Text label;

        internal TmpLabel(TMP_Text label)
        {
            this.label = label;
        }

        internal override SbRole Role => SbRole.Text;

        protected override string Text => label.text;

        protected override SbMarkup Markup => label.richText ? SbMarkup.Rich : SbMarkup.Plain;

        protected override int RevealedCount => label.maxVisibleCharacters;

        internal override void Proofread(FactWriter facts)
        {
            var font = label ? label.font : null;
            if (!font || string.IsNullOrEmpty(label.text))
            {
                return;
            }
            // A field scrolls its text, and the other modes cut or page it on purpose.
            var isMeantToFit = label.overflowMode == TextOverflowModes.Overflow || label.overflowMode == TextOverflowModes.Truncate;
            if (isMeantToFit && !label.enableAutoSizing && !label.GetComponentInParent<TMP_InputField>())
            {
                var box = label.rectTransform.rect.size;
                facts.Points(SbFactKind.Overflow, null, new Vector2(label.textBounds.size.x, label.preferredHeight) - box);
            }
            var missing = new StringBuilder();
            foreach (var character in label.text)
            {
                if (!char.IsSurrogate(character) && !font.HasCharacter(character, searchFallbacks: true, tryAddCharacter: true))
                {
                    missing.Append(character);
                }
            }
            facts.Text(missing.ToString());
        }
    }

    internal sealed class TmpField : FieldWidget
    {
        private readonly TMP_InputField field;

        internal TmpField(TMP_InputField field)
        {
            this.field = field;
        }

        protected override string Text => field.text;

        protected override bool IsFocused => field.isFocused;

        protected override bool IsReadOnly => field.readOnly;

        protected override bool IsPassword => field.inputType == TMP_InputField.InputType.Password;

        protected override bool EnterStartsLine => field.lineType == TMP_InputField.LineType.MultiLineNewline;

        protected override void Process(Event key) => field.ProcessEvent(key);

        protected override void UpdateLabel() => field.ForceLabelUpdate();

        /// <summary>This field validates only keys, so here nothing but its length limit applies.</summary>
        protected override void TakeFromScreenKeyboard(string text)
        {
            var limit = field.characterLimit;
            field.text = limit > 0 && text.Length > limit ? text.Substring(0, limit) : text;
        }

        protected override void Deactivate() => field.DeactivateInputField();

        protected override void PressEnter() => field.OnSubmit(null);
    }

    internal sealed class TmpDropdown : Widget
    {
        private readonly TMP_Dropdown dropdown;

        internal TmpDropdown(TMP_Dropdown dropdown)
        {
            this.dropdown = dropdown;
        }

        internal override SbRole Role => SbRole.Dropdown;

        internal override float? Value => dropdown.value;

        protected override bool HasText => false;

        internal override void ListOptions(FactWriter facts)
        {
            foreach (var option in dropdown.options)
            {
                facts.Text(option.text);
            }
        }
    }
}
