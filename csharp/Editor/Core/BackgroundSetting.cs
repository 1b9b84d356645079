using UnityEngine;

namespace StateBridge.Editor
{
    /// <summary>
    /// The bridge turns <c>Application.runInBackground</c> on for a Play. In the Editor that is the project's own
    /// Player setting, which would go into its next build, so it is turned off again.
    /// </summary>
    internal static class BackgroundSetting
    {
        private static bool wasOff;

        /// <summary>Call before the run-time side starts.</summary>
        internal static void Remember() =>
            wasOff = !Application.runInBackground && !string.IsNullOrEmpty(EditorLink.ReadStatus().url);

        internal static void PutBack()
        {
            if (wasOff)
            {
                (Application.runInBackground, wasOff) = (false, false);
            }
        }
    }
}
