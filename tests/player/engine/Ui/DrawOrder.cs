namespace Simulation;

/// <summary>
/// Numbers the canvas renderers that are drawn. This happens as a frame is rendered, so a new graphic has depth -1,
/// and cannot be hit, until then. Nothing under a disabled canvas is drawn.
/// </summary>
internal static class DrawOrder
{
    private static readonly List<CanvasRendererPeer> Numbered = [];
    private static bool isStale;

    public static void Invalidate() => isStale = true;

    public static void Update()
    {
        if (!isStale)
        {
            return;
        }
        isStale = false;
        foreach (var renderer in Numbered)
        {
            renderer.absoluteDepth = -1;
        }
        Numbered.Clear();
        foreach (var canvas in CanvasPeer.Running)
        {
            var depth = 0;
            if (canvas.isRootCanvas)
            {
                Number(canvas.Owner, ref depth);
            }
        }
    }

    private static void Number(GameObjectPeer node, ref int depth)
    {
        if (!node.activeInHierarchy || node.PeerOf<CanvasPeer>() is { IsRunning: false })
        {
            return;
        }
        if (node.PeerOf<CanvasRendererPeer>() is { } renderer)
        {
            renderer.absoluteDepth = depth++;
            Numbered.Add(renderer);
        }
        foreach (var child in node.Children)
        {
            Number(child, ref depth);
        }
    }
}
