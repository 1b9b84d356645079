using System;
using System.Collections.Generic;

namespace StateBridge
{
    internal interface IRegistryListener
    {
        void OnPublish(string key, in PublishedValue value);

        /// <summary>The handler is null if the command was removed.</summary>
        void OnCommand(string name, Delegate handler);

        string NextWord();
    }

    internal readonly struct PublishedValue
    {
        internal readonly TypeCode Type;
        internal readonly long Whole;
        internal readonly double Real;
        internal readonly string Text;

        private PublishedValue(TypeCode type, long whole = 0, double real = 0, string text = null)
        {
            Type = type;
            Whole = whole;
            Real = real;
            Text = text;
        }

        internal static PublishedValue Of(string value) =>
            new PublishedValue(value == null ? TypeCode.Empty : TypeCode.String, text: value);

        internal static PublishedValue Of(bool value) => new PublishedValue(TypeCode.Boolean, whole: value ? 1 : 0);

        internal static PublishedValue Of(long value) => new PublishedValue(TypeCode.Int64, whole: value);

        internal static PublishedValue Of(float value) => new PublishedValue(TypeCode.Single, real: value);

        internal static PublishedValue Of(double value) => new PublishedValue(TypeCode.Double, real: value);
    }

    /// <summary>Keeps what the game registers, since its code may run before the bridge has started.</summary>
    internal static class Registry
    {
        private static readonly object Gate = new object();
        private static readonly Dictionary<string, PublishedValue> Early = new Dictionary<string, PublishedValue>();
        private static readonly Dictionary<string, Delegate> Commands = new Dictionary<string, Delegate>();
        private static IRegistryListener listener;

        internal static void Publish(string key, in PublishedValue value)
        {
            lock (Gate)
            {
                if (listener == null)
                {
                    Early[key ?? ""] = value;
                }
                listener?.OnPublish(key ?? "", value);
            }
        }

        internal static void SetCommand(string name, Delegate handler)
        {
            lock (Gate)
            {
                name ??= "";
                Commands.Remove(name);
                if (handler != null)
                {
                    Commands.Add(name, handler);
                }
                listener?.OnCommand(name, handler);
            }
        }

        internal static Delegate FindCommand(string name)
        {
            lock (Gate)
            {
                return Commands.TryGetValue(name, out var handler) ? handler : null;
            }
        }

        internal static string NextWord()
        {
            lock (Gate)
            {
                return listener?.NextWord() ?? "ERROR:the bridge is off";
            }
        }

        /// <summary>Tells the listener of everything so far, and of all that follows.</summary>
        internal static void Attach(IRegistryListener newListener)
        {
            lock (Gate)
            {
                listener = newListener;
                foreach (var entry in Early)
                {
                    listener.OnPublish(entry.Key, entry.Value);
                }
                Early.Clear();
                foreach (var entry in Commands)
                {
                    listener.OnCommand(entry.Key, entry.Value);
                }
            }
        }

        /// <summary>With domain reload off, nothing else would clear the last Play's registrations.</summary>
        internal static void Reset()
        {
            lock (Gate)
            {
                listener = null;
                Early.Clear();
                Commands.Clear();
                WritableMembers.Reset();
            }
        }
    }
}
