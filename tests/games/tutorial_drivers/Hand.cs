using System.Collections;
using UnityEngine;
using UnityEngine.EventSystems;

/// <summary>A mouse for the game's own input module, moved by a script that takes one step each frame.</summary>
internal sealed class Hand : BaseInput
{
    Vector2 position;
    bool wasDown;
    int frame = -1;

    public IEnumerator Script { get; set; }
    public bool Down { get; set; }

    public override bool mousePresent => true;
    public override bool touchSupported => false;
    public override int touchCount => 0;
    public override Vector2 mouseScrollDelta => Vector2.zero;
    public override Vector2 mousePosition => Current.position;

    // The script steps when the module first asks, so it acts on all that the previous frame showed.
    Hand Current
    {
        get
        {
            if (frame != Time.frameCount)
            {
                frame = Time.frameCount;
                wasDown = Down;
                Script.MoveNext();
            }
            return this;
        }
    }

    public void MoveTo(Component target) => position = target.transform.position;

    public override bool GetMouseButton(int button) => button == 0 && Current.Down;
    public override bool GetMouseButtonDown(int button) => GetMouseButton(button) && !wasDown;
    public override bool GetMouseButtonUp(int button) => button == 0 && !Current.Down && wasDown;
    public override float GetAxisRaw(string axisName) => 0;
    public override bool GetButtonDown(string buttonName) => false;
}
