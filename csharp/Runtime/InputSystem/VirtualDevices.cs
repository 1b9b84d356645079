using System.Collections.Generic;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Controls;
using UnityEngine.InputSystem.LowLevel;
using UnityEngine.InputSystem.UI;
using TouchPhase = UnityEngine.InputSystem.TouchPhase;

namespace StateBridge.Runtime
{
    /// <summary>A mouse, touchscreen, keyboard and gamepad, each plugged in when it is first used.</summary>
    internal sealed class VirtualDevices : IDevices
    {
        private const string GamepadPrefix = "gamepad/";

        /// <summary>Where a pointer goes to be lifted without a click.</summary>
        private static readonly Vector2 Nowhere = new Vector2(-10_000, -10_000);

        private readonly List<InputDevice> devices = new List<InputDevice>();
        private readonly List<ButtonControl> heldKeys = new List<ButtonControl>();
        private readonly Contact[] contacts = new Contact[3];
        private Contact cursor;
        private int lastTouchId;
        private InputSettings.BackgroundBehavior background;
        private InputSettings.EditorInputBehaviorInPlayMode editorInput;

        public bool IsHeardBy(BaseInputModule inputModule) => inputModule is InputSystemUIInputModule;

        public string Point(SbRoute route, SbFinger finger, SbMotion motion, Vector2 position)
        {
            position = motion == SbMotion.Abandon ? Nowhere : position;
            if (route == SbRoute.Touch)
            {
                MoveTouch(ref contacts[(int)finger], motion, position);
            }
            else if (finger == SbFinger.Only)
            {
                MoveMouse(motion, position);
            }
            else
            {
                return "a mouse has only one pointer; use `input: touch` or `input: events`";
            }
            return null;
        }

        public string SetKey(string name, bool down)
        {
            var isGamepad = name.StartsWith(GamepadPrefix, System.StringComparison.OrdinalIgnoreCase);
            var device = isGamepad ? Plug<Gamepad>() : (InputDevice)Plug<Keyboard>();
            var path = isGamepad ? name.Substring(GamepadPrefix.Length) : name;
            if (path.Length == 0 || path.Contains('*') || !(device.TryGetChildControl(path) is ButtonControl key) || key is AnyKeyControl)
            {
                return $"there is no key `{name}`; use the Input System's names, such as a, space, leftShift, f1, " +
                    "gamepad/buttonSouth or gamepad/dpad/up";
            }
            SetKey(key, down);
            return null;
        }

        public void LetGo()
        {
            while (heldKeys.Count > 0)
            {
                SetKey(heldKeys[0], down: false);
            }
            if (cursor.IsDown)
            {
                MoveMouse(SbMotion.Abandon, Nowhere);
            }
            for (var finger = 0; finger < contacts.Length; finger++)
            {
                if (contacts[finger].IsDown)
                {
                    MoveTouch(ref contacts[finger], SbMotion.Abandon, Nowhere);
                }
            }
        }

        public void Unplug()
        {
            if (devices.Count == 0)
            {
                return;
            }
            devices.ForEach(InputSystem.RemoveDevice);
            devices.Clear();
            InputSystem.settings.backgroundBehavior = background;
            InputSystem.settings.editorInputBehaviorInPlayMode = editorInput;
        }

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Register() => Extensions.Devices = new VirtualDevices();

        private T Plug<T>()
            where T : InputDevice
        {
            foreach (var plugged in devices)
            {
                if (plugged is T known)
                {
                    return known;
                }
            }
            if (devices.Count == 0)
            {
                // Otherwise the devices are disabled whenever the game or the Game view lacks focus.
                var settings = InputSystem.settings;
                (background, editorInput) = (settings.backgroundBehavior, settings.editorInputBehaviorInPlayMode);
                settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
                settings.editorInputBehaviorInPlayMode = InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
            }
            var device = InputSystem.AddDevice<T>("StateBridge" + typeof(T).Name);
            devices.Add(device);
            return device;
        }

        private void MoveMouse(SbMotion motion, Vector2 position)
        {
            var delta = cursor.Move(motion, position);
            var state = new MouseState { position = position, delta = delta };
            InputSystem.QueueStateEvent(Plug<Mouse>(), state.WithButton(MouseButton.Left, cursor.IsDown));
        }

        private void MoveTouch(ref Contact contact, SbMotion motion, Vector2 position)
        {
            contact.Id = motion == SbMotion.Press ? ++lastTouchId : contact.Id;
            var phase = motion switch
            {
                SbMotion.Press => TouchPhase.Began,
                SbMotion.Move => TouchPhase.Moved,
                SbMotion.Release => TouchPhase.Ended,
                _ => TouchPhase.Canceled,
            };
            var delta = contact.Move(motion, position);
            var state = new TouchState { touchId = contact.Id, phase = phase, position = position, delta = delta, pressure = 1 };
            InputSystem.QueueStateEvent(Plug<Touchscreen>(), state);
        }

        private void SetKey(ButtonControl key, bool down)
        {
            heldKeys.Remove(key);
            if (down)
            {
                heldKeys.Add(key);
            }
            // The device's own state may lack a release that is still queued, and a copy would press that key again.
            using (StateEvent.FromDefaultStateFor(key.device, out var change))
            {
                foreach (var held in heldKeys)
                {
                    if (held.device == key.device)
                    {
                        held.WriteValueIntoEvent(1f, change);
                    }
                }
                InputSystem.QueueEvent(change);
            }
        }

        private struct Contact
        {
            internal int Id;
            private Vector2 position;

            internal bool IsDown { get; private set; }

            /// <summary>Returns how far it moved while it was down.</summary>
            internal Vector2 Move(SbMotion motion, Vector2 to)
            {
                var delta = IsDown && motion != SbMotion.Abandon ? to - position : Vector2.zero;
                position = to;
                IsDown = motion == SbMotion.Press || (IsDown && motion == SbMotion.Move);
                return delta;
            }
        }
    }
}
