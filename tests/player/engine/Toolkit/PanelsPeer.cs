using UnityEngine.TextCore;
using UnityEngine.TextCore.Text;
using UnityEngine.UIElements;

namespace Simulation;

/// <summary>UI Toolkit's place in the frame. Panels are styled and laid out, but never drawn.</summary>
[Supplies(typeof(UIElementsRuntimeUtilityNative), Ignored = "VisualElementCreation")]
internal static class PanelsPeer
{
    private static bool hasPanels;

    /// <summary>The bitmap font as an asset that UI Toolkit can use, since no font file can be read.</summary>
    public static FontAsset Font => field ??= NewFont();

    public static void RegisterPlayerloopCallback() => hasPanels = true;

    public static void UnregisterPlayerloopCallback() => hasPanels = false;

    public static void Update()
    {
        if (hasPanels)
        {
            UIElementsRuntimeUtilityNative.UpdatePanels();
        }
    }

    /// <summary>The part of a repaint that comes before any mesh is made.</summary>
    public static void Repaint()
    {
        if (hasPanels)
        {
            ValidateLayouts();
        }
    }

    private static void ValidateLayouts()
    {
        foreach (var panel in UIElementsRuntimeUtility.GetSortedPlayerPanels())
        {
            panel.ValidateLayout();
        }
    }

    private static FontAsset NewFont()
    {
        var model = TMPro.TMP_Settings.defaultFontAsset;
        var font = ScriptableObject.CreateInstance<FontAsset>();
        font.name = model.name;
        font.m_Version = model.m_Version;
        font.m_Material = model.m_Material;
        font.m_AtlasTextures = model.m_AtlasTextures;
        font.m_AtlasWidth = font.m_AtlasHeight = BitmapFont.AtlasSize;
        font.m_FaceInfo = model.m_FaceInfo;
        foreach (Glyph glyph in model.m_GlyphTable)
        {
            font.m_GlyphTable.Add(glyph);
            font.m_CharacterTable.Add(new Character(glyph.index, glyph));
        }
        return font;
    }
}
