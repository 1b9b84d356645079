using System;
using System.Collections;
using System.Linq;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

/// <summary>Moves the mouse that the real StandaloneInputModule reads.</summary>
public sealed class ScriptedMouse : BaseInput
{
    static readonly Vector2 Away = new(-100, -100);

    Vector2 position = Away;
    bool isDown;
    bool wasDown;

    public override bool mousePresent => true;

    public override Vector2 mousePosition => position;

    /// <summary>Takes <c>x,y,down</c> for each frame, with spaces between. The mouse then leaves the screen.</summary>
    public static IEnumerator Follow(string path)
    {
        var module = EventSystem.current.currentInputModule;
        var mouse = module.GetComponent<ScriptedMouse>();
        module.inputOverride = mouse;
        // The module runs before coroutines do, so from here on it sees each state exactly once.
        yield return null;
        foreach (var state in path.Split(' ').Select(Settings.Numbers).Append(Away))
        {
            (mouse.position, mouse.wasDown, mouse.isDown) = (state, mouse.isDown, state.z > 0);
            yield return null;
        }
    }

    public override bool GetMouseButton(int button) => button == 0 && isDown;

    public override bool GetMouseButtonDown(int button) => button == 0 && isDown && !wasDown;

    public override bool GetMouseButtonUp(int button) => button == 0 && !isDown && wasDown;
}

/// <summary>The whole hierarchy, read from the engine with no memory of it.</summary>
[Serializable]
public sealed class Walk
{
    public Seen[] objects;

    public static string Everything()
    {
        var all = UnityEngine.Object.FindObjectsByType<Transform>(FindObjectsInactive.Include, FindObjectsSortMode.None);
        return JsonUtility.ToJson(new Walk { objects = Array.ConvertAll(all, See) });
    }

    static Seen See(Transform level) => new()
    {
        id = Stage.IdOf(level.gameObject),
        parent = level.parent ? Stage.IdOf(level.parent.gameObject) : "",
        name = level.name,
        tag = level.tag,
        active = level.gameObject.activeInHierarchy,
        text = level.TryGetComponent(out Text label) ? label.text : "",
        graphic = level.TryGetComponent(out Graphic graphic),
        drawn = graphic && graphic.isActiveAndEnabled && graphic.canvas && graphic.canvasRenderer.GetInheritedAlpha() > 0,
        faded = level.GetComponentsInParent<CanvasGroup>(true).Any(group => group.alpha == 0),
    };

    [Serializable]
    public sealed class Seen
    {
        public string id;
        public string parent;
        public string name;
        public string tag;
        public string text;
        public bool active;
        public bool graphic;
        public bool drawn;
        public bool faded;
    }
}
