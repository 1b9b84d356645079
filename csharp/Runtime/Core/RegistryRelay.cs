using System;

namespace StateBridge.Runtime
{
    /// <summary>Passes what the game publishes and registers to the library.</summary>
    internal sealed unsafe class RegistryRelay : IRegistryListener
    {
        private const int LongestWord = 1024;
        private bool hasWarned;

        public void OnPublish(string key, in PublishedValue value)
        {
            var kind = value.Type switch
            {
                TypeCode.Boolean => SbValueKind.Boolean,
                TypeCode.Int64 => SbValueKind.Whole,
                TypeCode.Single => SbValueKind.Single,
                TypeCode.Double => SbValueKind.Double,
                TypeCode.String => SbValueKind.Text,
                _ => SbValueKind.Null,
            };
            fixed (char* keyText = key, text = value.Text)
            {
                var status = Native.statebridge_publish(
                    (ushort*)keyText, Library.Length(key), (uint)kind,
                    value.Whole, value.Real, (ushort*)text, Library.Length(value.Text));
                // A game may publish in every frame, and one warning says it all.
                hasWarned = hasWarned || !Library.Check(status);
            }
        }

        public string NextWord()
        {
            var buffer = stackalloc char[LongestWord];
            return new string(buffer, 0, (int)Native.statebridge_next_word((ushort*)buffer, LongestWord));
        }

        public void OnCommand(string name, Delegate handler)
        {
            string signature = null;
            try
            {
                signature = handler == null ? null : CommandCall.Signature(handler);
            }
            catch (NotSupportedException error)
            {
                Library.Warn($"the command `{name}` cannot be called: {error.Message}");
            }
            fixed (char* nameText = name, text = signature)
            {
                Library.Check(Native.statebridge_command(
                    (ushort*)nameText, Library.Length(name), (ushort*)text, Library.Length(signature)));
            }
        }
    }
}
