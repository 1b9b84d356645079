using System;
using System.Collections.Generic;

namespace StateBridge
{
    /// <summary>The fields and properties that the game lets a controller write.</summary>
    internal static class WritableMembers
    {
        private static readonly List<(Type Component, string Member)> Allowed = new List<(Type, string)>();

        internal static void Allow(Type component, string member)
        {
            lock (Allowed)
            {
                if (!Allowed.Contains((component, member)))
                {
                    Allowed.Add((component, member));
                }
            }
        }

        internal static bool Allows(object component, string member)
        {
            lock (Allowed)
            {
                return Allowed.Exists(entry => entry.Member == member && entry.Component.IsInstanceOfType(component));
            }
        }

        internal static void Reset()
        {
            lock (Allowed)
            {
                Allowed.Clear();
            }
        }
    }
}
