using UnityEngine.Experimental.Rendering;

namespace Simulation;

[Supplies(typeof(ScreenCapture))]
[Supplies(typeof(Graphics))]
internal static class CapturePeer
{
    /// <summary>The static constructor of <c>Graphics</c> asks for this.</summary>
    public static int Internal_GetMaxDrawMeshInstanceCount() => 1023;

    public static Texture2D CaptureScreenshotAsTexture(int superSize, ScreenCapture.StereoScreenCaptureMode mode) =>
        Texture2DPeer.Wrap((Picture)Painter.Screen().Clone(), "");

    /// <summary>It does not scale: a smaller target gets the bottom left corner of the screen.</summary>
    public static void CaptureScreenshotIntoRenderTexture(RenderTexture target)
    {
        var (from, to) = (Painter.Screen(), PictureOf(target));
        to.Stretch(from, new Vector2(to.Width / (float)from.Width, to.Height / (float)from.Height), Vector2.zero);
    }

    public static void Blit2(Texture source, RenderTexture target) => Blit4(source, target, Vector2.one, Vector2.zero);

    /// <summary>As in Unity, it leaves the target active.</summary>
    public static void Blit4(Texture source, RenderTexture target, Vector2 scale, Vector2 offset)
    {
        PictureOf(target).Stretch(PictureOf(source), scale, offset);
        RenderTexturePeer.SetActive(target);
    }

    private static Picture PictureOf(Texture texture) => ((TexturePeer)texture.Peer()).Picture;
}

[Supplies(typeof(RenderTexture), Ignored =
    "SetMipMapCount SetSRGBReadWrite SetShadowSamplingMode DiscardContents set_useMipMap set_autoGenerateMips "
    + "set_antiAliasing get_sRGB")]
internal sealed class RenderTexturePeer : TexturePeer
{
    private static RenderTexture active;
    private bool isCreated;

    public static RenderTexturePeer Active => (RenderTexturePeer)active.Peer();

    public int width
    {
        get => Picture.Width;
        set => Resize(value, height);
    }

    public int height
    {
        get => Picture.Height;
        set => Resize(width, value);
    }

    public GraphicsFormat depthStencilFormat { get; set; }

    public static RenderTexture GetActive() => active;

    public static void SetActive(RenderTexture texture) => active = texture;

    public static void Internal_Create(RenderTexture texture) => ((RenderTexturePeer)Peers.Attach(texture)).Resize(1, 1);

    public static RenderTexture GetTemporary_Internal(RenderTextureDescriptor description) => new(description);

    public static void ReleaseTemporary(RenderTexture texture) => texture.Peer()?.DestroyNow();

    public void SetRenderTextureDescriptor(RenderTextureDescriptor description) => Resize(description.width, description.height);

    public GraphicsFormat GetColorFormat(bool quietly) => Format;

    public void SetColorFormat(GraphicsFormat format) => Format = format;

    public bool Create() => isCreated = true;

    public bool IsCreated() => isCreated;

    public void Release() => isCreated = false;
}
