namespace Simulation;

/// <summary>The methods that the engine calls on a script, if the script has them.</summary>
internal enum Message
{
    Awake,
    OnEnable,
    Start,
    FixedUpdate,
    Update,
    LateUpdate,
    OnDisable,
    OnDestroy,
    OnApplicationQuit,
    OnBeforeTransformParentChanged,
    OnTransformParentChanged,
    OnTransformChildrenChanged,
    OnRectTransformDimensionsChange,
    OnCanvasGroupChanged,
    OnCanvasHierarchyChanged,
}
