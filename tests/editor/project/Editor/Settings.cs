using UnityEditor;
using UnityEngine;

/// <summary>Shows the project's setting that the bridge changes for a Play.</summary>
internal static class Settings
{
    [MenuItem("Settings")]
    private static void Show() => Debug.Log($"runs in background: {Application.runInBackground}");
}
