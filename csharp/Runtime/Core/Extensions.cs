using System;
using UnityEngine;
using UnityEngine.EventSystems;

namespace StateBridge.Runtime
{
    /// <summary>Gives the bounds of an object's enabled colliders or, with <c>deep</c>, of its descendants' too.</summary>
    internal delegate bool BoundsReader(GameObject target, bool deep, out Bounds bounds);

    /// <summary>Virtual input devices. A method that returns text has failed for that reason.</summary>
    internal interface IDevices
    {
        /// <summary>Whether UI driven by this module hears the devices.</summary>
        bool IsHeardBy(BaseInputModule inputModule);

        string Point(SbRoute route, SbFinger finger, SbMotion motion, Vector2 position);

        string SetKey(string name, bool down);

        /// <summary>Queues the release of everything that is down.</summary>
        void LetGo();

        /// <summary>Removes the devices, and puts the project's settings back.</summary>
        void Unplug();
    }

    /// <summary>What the assemblies for optional Unity packages add. Each is null where its package is absent.</summary>
    internal static class Extensions
    {
        internal static Func<Component, Widget> TextMeshPro { get; set; }

        internal static BoundsReader Colliders { get; set; }

        internal static BoundsReader Colliders2D { get; set; }

        internal static IDevices Devices { get; set; }

        internal static Func<Mirror, IPanels> Panels { get; set; }

        /// <summary>Takes a picture's id and whether to halve it. Returns why it cannot be taken, or null.</summary>
        internal static Func<ulong, bool, string> Capture { get; set; }
    }
}
