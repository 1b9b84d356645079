using UnityEngine;
using UnityEngine.EventSystems;

namespace StateBridge.Runtime
{
    /// <summary>Gives input by the route that the run chose, and takes it all back at the end.</summary>
    internal sealed class InputDriver
    {
        /// <summary>A device that is removed before its release has been applied can leave a click behind.</summary>
        private const int FramesBeforeUnplugging = 3;

        private const string NoInputSystem = "the Input System package is not installed, or not the active input handling";

        private readonly Raycaster raycaster;
        private readonly IPanels panels;
        private readonly Turbo turbo = new Turbo();
        private readonly EventPointer[] pointers =
        {
            new EventPointer(PointerInputModule.kMouseLeftId), new EventPointer(0), new EventPointer(1),
        };

        private SbRoute route;
        private int framesUntilUnplugging;

        internal InputDriver(Raycaster raycaster, IPanels panels)
        {
            this.panels = panels;
            this.raycaster = raycaster;
        }

        internal bool UsesDevices => route != SbRoute.Events;

        /// <summary>Returns why the route cannot be used, or null.</summary>
        internal string Begin(SbRoute wanted, bool turbo)
        {
            if (wanted != SbRoute.Events && Extensions.Devices == null)
            {
                return "there are no virtual devices: " + NoInputSystem + ". Use `input: events`";
            }
            route = wanted;
            if (turbo)
            {
                this.turbo.Engage();
            }
            return null;
        }

        internal string Point(SbFinger finger, SbMotion motion, Vector2 position)
        {
            if (UsesDevices)
            {
                framesUntilUnplugging = 0;
                return Extensions.Devices.Point(route, finger, motion, position);
            }
            var top = raycaster.Top(position);
            if (!(panels?.Point(finger, motion, position, top) ?? false))
            {
                pointers[(int)finger].Perform(motion, position, top);
            }
            raycaster.Forget();
            return null;
        }

        internal void SetKey(string name, bool down, FactWriter facts)
        {
            const string WayRound = "cannot be given to code that polls legacy Input; `call` a game command there";
            framesUntilUnplugging = 0;
            facts.Refused(Extensions.Devices == null
                ? $"the key `{name}` has no way into the game: no selected control takes it, and {NoInputSystem}. Keys {WayRound}"
                : Extensions.Devices.SetKey(name, down));
#if ENABLE_LEGACY_INPUT_MANAGER
            facts.Text($"the key `{name}` went to an Input System device. It {WayRound}");
#endif
        }

        internal void End()
        {
            turbo.Disengage();
            route = SbRoute.Events;
            framesUntilUnplugging = FramesBeforeUnplugging;
            Extensions.Devices?.LetGo();
            panels?.LetGo();
            foreach (var pointer in pointers)
            {
                pointer.Abandon();
            }
        }

        /// <summary>Call at the end of every frame. It makes no engine call unless there is something to do.</summary>
        internal void Tidy()
        {
            turbo.Maintain();
            if (framesUntilUnplugging > 0 && --framesUntilUnplugging == 0)
            {
                Extensions.Devices?.Unplug();
            }
        }

        internal void Shut()
        {
            End();
            Extensions.Devices?.Unplug();
        }
    }
}
