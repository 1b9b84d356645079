using TMPro;
using UnityEngine;
using UnityEngine.UI;

/// <summary>Moves from side to side for ever, by up to this many units in a frame.</summary>
public sealed class Sway : MonoBehaviour
{
    public float speed;

    void Update() => transform.localPosition = Vector3.right * (Mathf.PingPong(Time.frameCount * speed, 800) - 400);
}

public sealed class Pulse : MonoBehaviour
{
    void Update() => transform.localScale = Vector3.one * (0.2f + Mathf.PingPong(Time.frameCount * 0.3f, 1.2f));
}

/// <summary>Fades out, taking clicks all the while, and then goes.</summary>
[RequireComponent(typeof(CanvasGroup))]
public sealed class Fade : MonoBehaviour
{
    public int frames;

    void Update()
    {
        var group = GetComponent<CanvasGroup>();
        group.alpha -= 1f / frames;
        if (group.alpha <= 0)
        {
            Destroy(gameObject);
        }
    }
}

public sealed class Typewriter : MonoBehaviour
{
    void Awake() => GetComponent<TMP_Text>().maxVisibleCharacters = 0;

    void Update() => GetComponent<TMP_Text>().maxVisibleCharacters++;
}

/// <summary>Lets raycasts through a circle, as a tutorial's dimmer does.</summary>
public sealed class Hole : MonoBehaviour, ICanvasRaycastFilter
{
    public Vector2 centre;
    public float radius;

    public bool IsRaycastLocationValid(Vector2 sp, Camera eventCamera) => Vector2.Distance(sp, centre) > radius;
}

/// <summary>Fills the safe area of an unscaled canvas.</summary>
public sealed class SafeArea : MonoBehaviour
{
    void Update()
    {
        var area = (RectTransform)transform;
        (area.position, area.sizeDelta) = (Screen.safeArea.center, Screen.safeArea.size);
    }
}

/// <summary>Shows a long list on a few rows, which it renames and relabels as they scroll out of view.</summary>
public sealed class RecycledList : MonoBehaviour
{
    const int RowHeight = 40;

    readonly Button[] rows = new Button[14];

    public int items;

    void Start()
    {
        ((RectTransform)transform).sizeDelta = new Vector2(300, items * RowHeight);
        for (var slot = 0; slot < rows.Length; slot++)
        {
            var row = rows[slot] = Props.Make("button").GetComponent<Button>();
            var area = (RectTransform)row.transform;
            area.SetParent(transform, false);
            area.anchorMin = area.anchorMax = area.pivot = new Vector2(0.5f, 1);
            area.sizeDelta = new Vector2(300, RowHeight);
            row.onClick.AddListener(() => Stage.Record(row.gameObject, "click"));
        }
        GetComponentInParent<ScrollRect>().onValueChanged.AddListener(_ => Arrange());
        Arrange();
    }

    void Arrange()
    {
        var scrolled = transform.localPosition.y - ((RectTransform)transform.parent).rect.yMax;
        var first = Mathf.Clamp((int)(scrolled / RowHeight), 0, items - rows.Length);
        for (var item = first; item < first + rows.Length; item++)
        {
            var row = rows[item % rows.Length];
            row.name = $"Row {item}";
            row.GetComponentInChildren<Text>().text = $"Item {item}";
            ((RectTransform)row.transform).anchoredPosition = new Vector2(0, -item * RowHeight);
        }
    }
}
