using System;
using UnityEngine;
using UnityEngine.EventSystems;

namespace StateBridge.Samples.Tutorial
{
    public enum WheelState
    {
        Ready,
        Turning,
        Won,
        Lost,
    }

    /// <summary>
    /// The minigame's rules, on the object that the player holds. The wheel turns from the press, and must stand
    /// still within one frame of reaching the goal. Once let go it coasts a little, unless it is stopped.
    /// </summary>
    public sealed class Wheel : MonoBehaviour, IPointerDownHandler, IPointerUpHandler
    {
        public const double SecondsToGoal = 1.2;
        const double SecondsOfCoasting = 0.4;

        double pressedAt;
        double? releasedAt;
        int pressFrame;
        int? goalFrame;
        bool stopRequested;

        public event Action Pressed;

        public WheelState State { get; private set; }

        /// <summary>For how much game time the wheel has turned.</summary>
        public double Seconds { get; private set; }

        public void OnPointerDown(PointerEventData eventData)
        {
            if (State is WheelState.Ready or WheelState.Lost)
            {
                pressedAt = Time.timeAsDouble;
                pressFrame = Time.frameCount;
                releasedAt = null;
                goalFrame = null;
                stopRequested = false;
                Become(WheelState.Turning);
                Pressed?.Invoke();
            }
        }

        public void OnPointerUp(PointerEventData eventData) => releasedAt ??= Time.timeAsDouble;

        /// <summary>Stops the wheel dead in this frame. It jams if the player is still holding by then.</summary>
        public void Stop() => stopRequested = true;

        void Start() => Become(WheelState.Ready);

        // After Update, when all of this frame's input has arrived.
        void LateUpdate()
        {
            if (State != WheelState.Turning)
            {
                return;
            }
            Seconds = Time.timeAsDouble - pressedAt;
            if (Seconds >= SecondsToGoal)
            {
                goalFrame ??= Time.frameCount;
            }
            if (stopRequested || Time.timeAsDouble >= releasedAt + SecondsOfCoasting)
            {
                Time.timeScale = 1;
                Judge();
            }
            else
            {
                Time.timeScale = TimeScaleAt(Seconds);
            }
        }

        void OnDestroy() => Time.timeScale = 1;

        // Slow motion and then a rush, so that no wall clock can time the hold.
        static float TimeScaleAt(double seconds) => seconds switch
        {
            < 0.31 => 1f,
            < 0.52 => 0.35f,
            _ => 1.6f,
        };

        void Judge()
        {
            var framesOff = goalFrame.HasValue
                ? Time.frameCount - goalFrame.Value
                : -(int)Math.Ceiling((SecondsToGoal - Seconds) / Time.deltaTime);
            Bridge.Publish("wheel_frames", Time.frameCount - pressFrame);
            Bridge.Publish("wheel_frames_off", framesOff);
            Become(releasedAt.HasValue && Math.Abs(framesOff) <= 1 ? WheelState.Won : WheelState.Lost);
        }

        void Become(WheelState state)
        {
            State = state;
            Bridge.Publish("wheel", state);
        }
    }
}
