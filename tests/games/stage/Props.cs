using System;
using System.Collections.Generic;
using TMPro;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.EventSystems;
using UnityEngine.InputSystem.UI;
using UnityEngine.UI;

/// <summary>Makes each kind of object, the controls as Unity's own menus do.</summary>
public static class Props
{
    public static GameObject Make(string kind)
    {
        var thing = kind switch
        {
            "empty" => new GameObject(),
            "standalone_module" => new GameObject(kind, typeof(EventSystem), typeof(StandaloneInputModule)),
            "input_system_module" => new GameObject(kind, typeof(EventSystem), typeof(InputSystemUIInputModule)),
            "canvas" => OverlayCanvas(),
            "group" => new GameObject(kind, typeof(RectTransform)),
            "image" => DefaultControls.CreateImage(default),
            "text" => DefaultControls.CreateText(default),
            "button" => DefaultControls.CreateButton(default),
            "toggle" => DefaultControls.CreateToggle(default),
            "slider" => DefaultControls.CreateSlider(default),
            "scrollbar" => DefaultControls.CreateScrollbar(default),
            "field" => DefaultControls.CreateInputField(default),
            "dropdown" => DefaultControls.CreateDropdown(default),
            "tmp_text" => TMP_DefaultControls.CreateText(default),
            "tmp_field" => TMP_DefaultControls.CreateInputField(default),
            "tmp_dropdown" => TMP_DefaultControls.CreateDropdown(default),
            "camera" => new GameObject(kind, typeof(Camera)),
            "cube" => GameObject.CreatePrimitive(PrimitiveType.Cube),
            "sprite" => Square(),
            _ => throw new ArgumentException("there is no kind " + kind),
        };
        foreach (var label in thing.GetComponentsInChildren<Text>(true))
        {
            label.font = Resources.GetBuiltinResource<Font>("LegacyRuntime.ttf");
        }
        return thing;
    }

    /// <summary>Records what a game would hear from a standard control.</summary>
    public static void Listen(GameObject thing)
    {
        void Hear<T>(UnityEvent<T> source, string kind) => source.AddListener(value => Stage.Record(thing, kind, value));
        switch (thing.GetComponent<Selectable>())
        {
            case Button button:
                button.onClick.AddListener(() => Stage.Record(thing, "click"));
                break;
            case Toggle toggle:
                Hear(toggle.onValueChanged, "value");
                break;
            case Slider slider:
                Hear(slider.onValueChanged, "value");
                break;
            case Dropdown dropdown:
                Hear(dropdown.onValueChanged, "value");
                break;
            case TMP_Dropdown dropdown:
                Hear(dropdown.onValueChanged, "value");
                break;
            case InputField field:
                Hear(field.onValueChanged, "value");
                Hear(field.onSubmit, "submit");
                Hear(field.onEndEdit, "end_edit");
                break;
            case TMP_InputField field:
                Hear(field.onValueChanged, "value");
                Hear(field.onSubmit, "submit");
                Hear(field.onEndEdit, "end_edit");
                break;
        }
    }

    public static void SetOptions(GameObject thing, List<string> options)
    {
        if (thing.TryGetComponent(out Dropdown dropdown))
        {
            dropdown.ClearOptions();
            dropdown.AddOptions(options);
        }
        else
        {
            thing.GetComponent<TMP_Dropdown>().ClearOptions();
            thing.GetComponent<TMP_Dropdown>().AddOptions(options);
        }
    }

    static GameObject OverlayCanvas()
    {
        var thing = new GameObject("", typeof(Canvas), typeof(GraphicRaycaster));
        thing.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
        return thing;
    }

    static GameObject Square()
    {
        var thing = new GameObject();
        thing.AddComponent<SpriteRenderer>().sprite = Sprite.Create(new Texture2D(4, 4), new Rect(0, 0, 4, 4), Vector2.one / 2, 4);
        thing.AddComponent<BoxCollider2D>().size = Vector2.one;
        return thing;
    }
}
