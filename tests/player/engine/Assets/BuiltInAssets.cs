using TMPro;
using UnityEngine.TextCore;

namespace Simulation;

/// <summary>The few assets that exist: Unity's built-in font and materials, and TextMeshPro's essentials.</summary>
[Supplies(typeof(Resources), Ignored = "UnloadAssetImplResourceManager")]
[Supplies(typeof(ResourcesAPIInternal), Ignored = "UnloadAsset")]
internal static class BuiltInAssets
{
    private static readonly Dictionary<string, Shader> Shaders = [];

    public static Font Font => field ??= Peers.Create<Font>("LegacyRuntime");

    public static Material UiMaterial => field ??= NewMaterial("Default UI Material", null);

    public static Material FontMaterial => field ??= NewMaterial("Font Material", BitmapFont.Atlas);

    public static Material SurfaceMaterial => field ??= NewMaterial("Default-Material", null);

    private static TMP_Settings TextMeshProSettings => field ??= NewTextMeshProSettings();

    public static Object GetBuiltinResource(Type type, string path)
    {
        if (path == "Arial.ttf")
        {
            throw new ArgumentException("Arial.ttf is no longer a valid built in font. Please use LegacyRuntime.ttf");
        }
        return path == "LegacyRuntime.ttf" ? Font : null;
    }

    public static Object Load(string path, Type type) => path switch
    {
        "TMP Settings" => TextMeshProSettings,
        "Simulated Font" => PanelsPeer.Font,
        _ => null,
    };

    public static Object[] LoadAll(string path, Type type) => [];

    public static AsyncOperation UnloadUnusedAssets() => SceneLoading.Enqueue(GC.Collect);

    public static Object InstanceIDToObject(int id) => Peers.Find(id);

    public static bool InstanceIDIsValid(int id) => Peers.Find(id) is not null;

    public static Object[] FindObjectsOfTypeAll(Type type) =>
        (Object[])Marshalling.ToArray(ObjectClass.InstancesOf(type).Select(peer => peer.Managed).ToList(), type);

    /// <summary>Every shader exists, and all draw alike.</summary>
    public static Shader FindShaderByName(string name) =>
        Shaders.TryGetValue(name, out var shader) ? shader : Shaders[name] = Peers.Create<Shader>(name);

    private static Material NewMaterial(string name, Texture texture) =>
        new(FindShaderByName("UI/Default")) { name = name, mainTexture = texture };

    private static TMP_Settings NewTextMeshProSettings()
    {
        var settings = ScriptableObject.CreateInstance<TMP_Settings>();
        settings.assetVersion = TMP_Settings.s_CurrentAssetVersion;
        settings.m_defaultFontAsset = NewFontAsset();
        settings.m_defaultFontSize = 36;
        settings.m_defaultAutoSizeMinRatio = 0.5f;
        settings.m_defaultAutoSizeMaxRatio = 2;
        settings.m_TextWrappingMode = TextWrappingModes.Normal;
        settings.m_enableParseEscapeCharacters = true;
        settings.m_defaultTextMeshProUITextContainerSize = new Vector2(200, 50);
        settings.m_defaultTextMeshProTextContainerSize = new Vector2(20, 5);
        settings.m_leadingCharacters = new TextAsset("");
        settings.m_followingCharacters = new TextAsset("");
        return settings;
    }

    private static TMP_FontAsset NewFontAsset()
    {
        const int capHeight = BitmapFont.GlyphHeight - BitmapFont.RowsBelowBaseline;
        var font = ScriptableObject.CreateInstance<TMP_FontAsset>();
        font.name = "Simulated Font";
        font.m_Version = "1.1.0";
        font.m_Material = NewMaterial("Simulated Font Material", BitmapFont.Atlas);
        font.m_AtlasTextures = [BitmapFont.Atlas];
        font.m_AtlasWidth = font.m_AtlasHeight = BitmapFont.AtlasSize;
        font.m_FaceInfo = new FaceInfo
        {
            familyName = "Simulated",
            styleName = "Regular",
            pointSize = BitmapFont.Em,
            unitsPerEM = BitmapFont.Em,
            scale = 1,
            lineHeight = BitmapFont.LineHeight,
            ascentLine = BitmapFont.Ascent,
            descentLine = BitmapFont.Ascent - BitmapFont.LineHeight,
            capLine = capHeight,
            meanLine = capHeight - 2,
            tabWidth = BitmapFont.Pitch,
        };
        foreach (var character in BitmapFont.Characters)
        {
            var area = BitmapFont.AreaOf(character);
            var metrics = new GlyphMetrics(area.width, area.height, 0, capHeight, BitmapFont.Pitch);
            var glyph = new Glyph(character, metrics, new GlyphRect(area.x, area.y, area.width, area.height));
            font.m_GlyphTable.Add(glyph);
            font.m_CharacterTable.Add(new TMP_Character(character, glyph));
        }
        return font;
    }
}

[Supplies(typeof(TextAsset))]
internal sealed class TextAssetPeer : ObjectPeer
{
    private string text;

    public byte[] bytes => System.Text.Encoding.UTF8.GetBytes(text);

    public static void Internal_CreateInstance(TextAsset asset, string contents) =>
        ((TextAssetPeer)Peers.Attach(asset)).text = contents ?? "";
}
