using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>Fixes the time step and lifts the frame cap, and later gives the game its own settings back.</summary>
    internal sealed class Turbo
    {
        private const float Step = 1f / 60;

        /// <summary>On phones, the usual -1 would mean 30 frames a second.</summary>
        private const int Uncapped = 100_000;

        private bool isEngaged;
        private bool ownsStep;
        private int frameRate;
        private int verticalSync;

        internal void Engage()
        {
            isEngaged = true;
            (frameRate, verticalSync) = (Application.targetFrameRate, QualitySettings.vSyncCount);
            ownsStep = Time.captureDeltaTime == 0;
            if (ownsStep)
            {
                Time.captureDeltaTime = Step;
            }
            Maintain();
        }

        /// <summary>Games set their frame rate as they boot. What they set is kept for later.</summary>
        internal void Maintain()
        {
            if (isEngaged && Application.targetFrameRate != Uncapped)
            {
                frameRate = Application.targetFrameRate;
                Application.targetFrameRate = Uncapped;
            }
            if (isEngaged && QualitySettings.vSyncCount != 0)
            {
                verticalSync = QualitySettings.vSyncCount;
                QualitySettings.vSyncCount = 0;
            }
        }

        internal void Disengage()
        {
            if (!isEngaged)
            {
                return;
            }
            Maintain();
            isEngaged = false;
            (Application.targetFrameRate, QualitySettings.vSyncCount) = (frameRate, verticalSync);
            if (ownsStep && Time.captureDeltaTime == Step)
            {
                Time.captureDeltaTime = 0;
            }
        }
    }
}
