using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.InputSystem;

// Each handler takes one family of events, since having a handler decides where an event goes.
public abstract class Listener : MonoBehaviour
{
    protected void Note(string kind, PointerEventData data, object detail = null) =>
        Stage.Record(gameObject, kind, detail, data.position);
}

public sealed class Presses : Listener, IPointerDownHandler, IPointerUpHandler
{
    public void OnPointerDown(PointerEventData eventData) => Note("down", eventData);

    public void OnPointerUp(PointerEventData eventData) => Note("up", eventData);
}

public sealed class Clicks : Listener, IPointerClickHandler
{
    public int count;

    public void OnPointerClick(PointerEventData eventData)
    {
        count = eventData.clickCount;
        Note("click", eventData);
    }
}

public sealed class Hovers : Listener, IPointerEnterHandler, IPointerMoveHandler, IPointerExitHandler
{
    public void OnPointerEnter(PointerEventData eventData) => Note("enter", eventData);

    public void OnPointerMove(PointerEventData eventData) => Note("move", eventData);

    public void OnPointerExit(PointerEventData eventData) => Note("exit", eventData);
}

public sealed class Drags : Listener, IInitializePotentialDragHandler, IBeginDragHandler, IDragHandler, IEndDragHandler
{
    /// <summary>Follow the pointer and let raycasts through meanwhile, as an inventory item does.</summary>
    public bool follows;

    /// <summary>Forget to let raycasts through.</summary>
    public bool blocks;

    public void OnInitializePotentialDrag(PointerEventData eventData) => Note("potential_drag", eventData);

    public void OnBeginDrag(PointerEventData eventData)
    {
        Note("begin_drag", eventData);
        if (follows && !blocks)
        {
            GetComponent<UnityEngine.UI.Graphic>().raycastTarget = false;
        }
    }

    public void OnDrag(PointerEventData eventData)
    {
        Note("drag", eventData);
        if (follows)
        {
            transform.position = eventData.position;
        }
    }

    public void OnEndDrag(PointerEventData eventData) => Note("end_drag", eventData);
}

public sealed class Drops : Listener, IDropHandler
{
    public void OnDrop(PointerEventData eventData) => Note("drop", eventData, Stage.IdOf(eventData.pointerDrag));
}

public sealed class Selections : MonoBehaviour, ISelectHandler, IDeselectHandler
{
    public void OnSelect(BaseEventData eventData) => Stage.Record(gameObject, "select");

    public void OnDeselect(BaseEventData eventData) => Stage.Record(gameObject, "deselect");
}

public sealed class Cancels : MonoBehaviour, ICancelHandler
{
    public void OnCancel(BaseEventData eventData) => Stage.Record(gameObject, "cancel");
}

/// <summary>Gives the object an EventTrigger with one entry.</summary>
public sealed class Triggers : MonoBehaviour
{
    public EventTriggerType kind;

    void Start()
    {
        var entry = new EventTrigger.Entry { eventID = kind };
        entry.callback.AddListener(_ => Stage.Record(gameObject, kind.ToString()));
        gameObject.AddComponent<EventTrigger>().triggers.Add(entry);
    }
}

/// <summary>Measures a pinch from the pointers that drag it.</summary>
public sealed class Zooms : MonoBehaviour, IPointerDownHandler, IDragHandler
{
    readonly Dictionary<int, Vector2> fingers = new();
    float firstGap;

    public float zoom = 1;

    float Gap
    {
        get
        {
            var points = new List<Vector2>(fingers.Values);
            return Vector2.Distance(points[0], points[points.Count - 1]);
        }
    }

    public void OnPointerDown(PointerEventData eventData)
    {
        fingers[eventData.pointerId] = eventData.position;
        firstGap = Gap;
    }

    public void OnDrag(PointerEventData eventData)
    {
        fingers[eventData.pointerId] = eventData.position;
        zoom = Gap / firstGap;
    }
}

/// <summary>Polls the Input System, as game code does that has no handlers.</summary>
public sealed class Polls : MonoBehaviour
{
    public string Devices => string.Join(" ", InputSystem.devices);

    public string Preferences => $"{InputSystem.settings.backgroundBehavior} {InputSystem.settings.editorInputBehaviorInPlayMode}";

    void Update()
    {
        Watch("mouse", Mouse.current?.leftButton, Mouse.current);
        Watch("touch", Touchscreen.current?.press, Touchscreen.current);
        Watch("space", Keyboard.current?.spaceKey, null);
        Watch("escape", Keyboard.current?.escapeKey, null);
        Watch("south", Gamepad.current?.buttonSouth, null);
        Watch("dpad_up", Gamepad.current?.dpad.up, null);
    }

    void Watch(string control, UnityEngine.InputSystem.Controls.ButtonControl button, Pointer pointer)
    {
        if (button != null && (button.wasPressedThisFrame || button.wasReleasedThisFrame))
        {
            Stage.Record(gameObject, control, button.isPressed ? "down" : "up", pointer?.position.ReadValue() ?? default);
        }
    }
}

/// <summary>Applies input only in every tenth frame, like a fast game that does so in FixedUpdate.</summary>
public sealed class SlowInput : MonoBehaviour
{
    public string Held => string.Join(" ", Keyboard.current.allKeys.Where(key => key.isPressed).Select(key => key.name));

    void OnEnable() => InputSystem.settings.updateMode = InputSettings.UpdateMode.ProcessEventsManually;

    void OnDisable() => InputSystem.settings.updateMode = InputSettings.UpdateMode.ProcessEventsInDynamicUpdate;

    void Update()
    {
        if (Time.frameCount % 10 == 0)
        {
            InputSystem.Update();
        }
    }
}
