using UnityEngine;
using UnityEngine.EventSystems;

namespace StateBridge.Runtime
{
    /// <summary>UI Toolkit's part in sensing and acting. A method returns false to leave the matter to uGUI.</summary>
    internal interface IPanels
    {
        /// <summary>Tells the mirror which elements came, went or changed.</summary>
        void Sync(bool fresh);

        /// <summary>Reports the elements that the event system's hit on a panel stands for.</summary>
        bool Report(in RaycastResult hit, Vector2 point, bool isDeaf);

        /// <summary>Reports the elements at a point if UI Toolkit reads input by itself.</summary>
        bool ReportWithoutEventSystem(Vector2 point, bool byDevice);

        /// <summary>Takes the whole of a gesture that begins on a panel.</summary>
        bool Point(SbFinger finger, SbMotion motion, Vector2 point, in RaycastResult top);

        /// <summary>Sends a key to the focused element.</summary>
        bool Navigate(SbNavigation navigation);

        /// <summary>Cancels every press.</summary>
        void LetGo();
    }
}
