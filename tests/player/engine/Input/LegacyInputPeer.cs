using UnityEngine.Internal;

namespace Simulation;

/// <summary>A keyboard that nobody touches, and a mouse that rests in the bottom left corner.</summary>
[Supplies(typeof(Input), Ignored =
    "GetKeyInt GetKeyUpInt GetKeyDownInt GetMouseButton GetMouseButtonDown GetMouseButtonUp ResetInputAxes get_anyKey "
    + "get_anyKeyDown get_mousePosition get_mousePositionDelta get_mouseScrollDelta get_imeIsSelected "
    + "GetTouchSupportedInternal get_touchCount get_penEventCount get_touchPressureSupported get_stylusTouchSupported "
    + "get_acceleration get_deviceOrientation CheckDisabled")]
[Supplies(typeof(InputUnsafeUtility), Ignored =
    "GetKeyString GetKeyUpString GetKeyDownString GetAxis GetAxisRaw GetButton GetButtonDown GetButtonUp")]
[Supplies(typeof(TouchScreenKeyboard), Ignored = "IsInPlaceEditingAllowed set_hideInput get_visible")]
[Supplies(typeof(GUIUtility), Ignored = "Internal_GetHotControl")]
internal static class LegacyInputPeer
{
    public static string inputString => "";

    public static string compositionString => "";

    public static IMECompositionMode imeCompositionMode { get; set; }

    public static Vector2 compositionCursorPos { get; set; }

    public static bool simulateMouseWithTouches { get; set; } = true;

    public static bool multiTouchEnabled { get; set; } = true;

    public static string systemCopyBuffer { get; set; } = "";

    public static float pixelsPerPoint => 1;

    public static bool GetMousePresentInternal() => true;

    public static string[] GetJoystickNames() => [];

    public static Touch GetTouch(int index) => throw new ArgumentException("Index out of bounds.");
}

/// <summary>An IMGUI event. Scripts can make them, but the window's own queue is always empty.</summary>
[Supplies(typeof(Event), Ignored = "PopEvent GetEventCount Internal_SetNativeEvent")]
internal sealed class EventPeer
{
    public EventType type { get; set; }

    public EventType rawType => type;

    public char character { get; set; }

    public KeyCode Internal_keyCode { get; set; }

    public EventModifiers modifiers { get; set; }

    public string commandName { get; set; } = "";

    public Vector2 mousePosition { get; set; }

    public Vector2 delta { get; set; }

    public int button { get; set; }

    public int clickCount { get; set; }

    public int displayIndex { get; set; }

    public static int GetDoubleClickTime() => 500;

    public static IntPtr Internal_Create(int display) => Handles.Create(new EventPeer { displayIndex = display });

    public static IntPtr Internal_Copy(IntPtr handle) => Handles.Create(((EventPeer)Handles.Target(handle)).MemberwiseClone());

    public static void Internal_Destroy(IntPtr handle) => Handles.Free(handle);

    public void Internal_Use() => type = EventType.Used;
}
