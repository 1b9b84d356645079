using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Simulation;

/// <summary>Reads a texture back as 8-bit RGBA. The data arrives two frames later, and is gone the frame after that.</summary>
[Supplies(typeof(AsyncGPUReadback))]
[Supplies(typeof(AsyncGPUReadbackRequest), Ignored = "Update SetForcePlayerLoopUpdate")]
internal sealed unsafe class ReadbackPeer
{
    private const int Latency = 2;

    private static readonly List<ReadbackPeer> Live = [];
    private static int lastVersion;

    private AsyncGPUReadbackRequest request;
    private Action<AsyncGPUReadbackRequest> callback;
    private Picture picture;
    private void* destination;
    private int dueFrame;
    private bool isDone;

    public static AsyncGPUReadbackRequest Request_Internal_Texture_1(Texture source, int mip, AsyncRequestNativeArrayData* into)
    {
        var picture = ((TexturePeer)source.Peer()).Picture;
        if (into != null && into->lengthInBytes < picture.ByteCount)
        {
            LogPeer.Error("AsyncGPUReadback: the NativeArray is too small for the data.");
            return default;
        }
        var readback = new ReadbackPeer
        {
            request = new AsyncGPUReadbackRequest { m_Version = ++lastVersion },
            picture = (Picture)picture.Clone(),
            destination = into == null ? null : into->nativeArrayBuffer,
            dueFrame = TimePeer.frameCount + Latency,
        };
        Live.Add(readback);
        return readback.request;
    }

    public static AsyncGPUReadbackRequest Request_Internal_Texture_2(
        Texture source, int mip, GraphicsFormat format, AsyncRequestNativeArrayData* into) =>
        format is GraphicsFormat.R8G8B8A8_UNorm or GraphicsFormat.R8G8B8A8_SRGB
            ? Request_Internal_Texture_1(source, mip, into)
            : throw MissingExterns.Report($"a readback in {format}");

    public static void WaitAllRequests() => Live.ToList().ForEach(readback => readback.Complete());

    public static void WaitForCompletion(ref AsyncGPUReadbackRequest self) => Find(self)?.Complete();

    public static void SetScriptingCallback(ref AsyncGPUReadbackRequest self, Action<AsyncGPUReadbackRequest> callback) =>
        Find(self)?.callback = callback;

    public static bool IsDone(ref AsyncGPUReadbackRequest self) => Find(self)?.isDone ?? true;

    public static bool HasError(ref AsyncGPUReadbackRequest self) => Find(self) == null;

    public static int GetLayerCount(ref AsyncGPUReadbackRequest self) => 1;

    public static int GetDepth(ref AsyncGPUReadbackRequest self) => 1;

    public static int GetWidth(ref AsyncGPUReadbackRequest self) => Find(self)?.picture.Width ?? 0;

    public static int GetHeight(ref AsyncGPUReadbackRequest self) => Find(self)?.picture.Height ?? 0;

    public static int GetLayerDataSize(ref AsyncGPUReadbackRequest self) => Find(self)?.picture.ByteCount ?? 0;

    public static IntPtr GetDataRaw(ref AsyncGPUReadbackRequest self, int layer) => (IntPtr)Find(self).picture.Pixels;

    public static void CompleteDue()
    {
        for (var i = 0; i < Live.Count; i++)
        {
            if (Live[i].isDone)
            {
                Live[i].picture.Free();
                Live.RemoveAt(i--);
            }
            else if (Live[i].dueFrame <= TimePeer.frameCount)
            {
                Live[i].Complete();
            }
        }
    }

    private static ReadbackPeer Find(AsyncGPUReadbackRequest request)
    {
        foreach (var readback in Live)
        {
            if (readback.request.m_Version == request.m_Version)
            {
                return readback;
            }
        }
        return null;
    }

    private void Complete()
    {
        if (isDone)
        {
            return;
        }
        isDone = true;
        if (destination != null)
        {
            MemoryPeer.MemMove(destination, picture.Pixels, picture.ByteCount);
        }
        Callbacks.Run(() => callback?.Invoke(request));
    }
}
