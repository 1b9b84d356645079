using Simulation;
using UnityEngine;

namespace StateBridge.Testing
{
    /// <summary>What a test game may ask of the simulated player. The package and its samples cannot see it.</summary>
    public static class SimulatedPlayer
    {
        /// <summary>Engine calls made so far inside systems that scripts added to the player loop, but none made inside another.</summary>
        public static long PluginEngineCalls => CustomSystems.Calls;

        /// <summary>Bytes allocated so far inside those systems.</summary>
        public static long PluginBytes => CustomSystems.Bytes;

        /// <summary>Time spent so far inside those systems.</summary>
        public static double PluginSeconds => CustomSystems.Seconds;

        /// <summary>
        /// Gives or takes the window's focus before the next frame. Without <c>Application.runInBackground</c>
        /// an unfocused player runs no frames, so this may be called from any thread.
        /// </summary>
        public static void SetFocus(bool focused) => Focus.Request(focused);

        /// <summary>Sets <c>Screen.safeArea</c>, in pixels, until the resolution next changes.</summary>
        public static void SetSafeArea(Rect area) => ScreenPeer.safeArea = area;
    }
}
