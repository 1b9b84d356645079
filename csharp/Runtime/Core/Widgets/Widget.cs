using UnityEngine;
using UnityEngine.UI;

namespace StateBridge.Runtime
{
    /// <summary>Gives labels, fields and dropdowns one face, whichever package they come from.</summary>
    internal abstract unsafe class Widget
    {
        private int reportedCount;
        private bool hasReported;

        internal abstract SbRole Role { get; }

        internal virtual SbStatusFlag Flags => 0;

        internal virtual float? Value => null;

        /// <summary>Asked of every active label in every frame, so false if telling would take an engine call.</summary>
        internal virtual bool MayHaveNews => true;

        protected string ReportedText { get; private set; }

        protected virtual bool HasText => true;

        protected virtual string Text => null;

        protected virtual SbMarkup Markup => SbMarkup.Plain;

        /// <summary>How many characters a typewriter effect has revealed, or -1.</summary>
        protected virtual int RevealedCount => -1;

        /// <summary>Null if the component is none of these.</summary>
        internal static Widget For(Component component)
        {
            return component switch
            {
                Text label => new UguiLabel(label),
                InputField field => new UguiField(field),
                Dropdown dropdown => new UguiDropdown(dropdown),
                TextMesh mesh => new MeshLabel(mesh),
                _ => Extensions.TextMeshPro?.Invoke(component),
            };
        }

        /// <summary>Tells the library of the text if it has changed.</summary>
        internal void ReportText(Node node, FactWriter facts)
        {
            var (text, count) = (Text, RevealedCount);
            if ((hasReported && ReferenceEquals(text, ReportedText) && count == reportedCount) || !HasText)
            {
                return;
            }
            (ReportedText, reportedCount, hasReported) = (text, count, true);
            ref var fact = ref facts.Add(SbFactKind.Label, node, Disguise(text));
            fact.numbers[0] = (int)Markup;
            fact.numbers[1] = count;
        }

        internal virtual void ListOptions(FactWriter facts)
        {
        }

        internal virtual void Proofread(FactWriter facts)
        {
        }

        internal virtual void Type(string text, FactWriter facts) => facts.Refused("it is not a text field");

        /// <summary>Does what the key does in a focused field. False for anything else.</summary>
        internal virtual bool TakeKey(SbNavigation key) => false;

        /// <summary>The text as an onlooker would see it.</summary>
        protected virtual string Disguise(string text) => text;
    }
}
