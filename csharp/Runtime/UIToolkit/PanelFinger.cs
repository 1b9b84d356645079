using UnityEngine;
using UnityEngine.UIElements;

namespace StateBridge.Runtime
{
    /// <summary>
    /// One finger on a panel. It is a touch because UI Toolkit has a single mouse, whose place and
    /// capture the real one would disturb, and because only a touch drags a ScrollView.
    /// </summary>
    internal sealed class PanelFinger
    {
        private const float DoubleTapSeconds = 0.3f;

        private IPanel panel;
        private Touch touch;
        private float pressTime = float.NegativeInfinity;

        internal PanelFinger(int id)
        {
            touch.fingerId = id;
        }

        internal bool IsDown => panel != null;

        internal void Press(IPanel pressed, Vector2 point)
        {
            var (position, now) = (PanelSpace.FromScreen(pressed, point), Time.unscaledTime);
            touch.tapCount = position == touch.position && now - pressTime < DoubleTapSeconds ? touch.tapCount + 1 : 1;
            (panel, pressTime, touch.position) = (pressed, now, position);
            PanelInput.Send(panel, PointerDownEvent.GetPooled(At(position, TouchPhase.Began)));
        }

        internal void Move(Vector2 point)
        {
            var position = PanelSpace.FromScreen(panel, point);
            if (position != touch.position)
            {
                PanelInput.Send(panel, PointerMoveEvent.GetPooled(At(position, TouchPhase.Moved)));
            }
        }

        internal void Release(Vector2 point) => Lift(PointerUpEvent.GetPooled(At(PanelSpace.FromScreen(panel, point), TouchPhase.Ended)));

        internal void Cancel()
        {
            if (IsDown)
            {
                Lift(PointerCancelEvent.GetPooled(At(touch.position, TouchPhase.Canceled)));
            }
        }

        private void Lift(EventBase pooled)
        {
            var pressed = panel;
            panel = null;
            PanelInput.Send(pressed, pooled);
        }

        private Touch At(Vector2 position, TouchPhase phase)
        {
            touch.deltaPosition = position - touch.position;
            touch.deltaTime = Time.unscaledDeltaTime;
            touch.position = position;
            touch.phase = phase;
            return touch;
        }
    }
}
