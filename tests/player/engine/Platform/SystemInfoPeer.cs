using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace Simulation;

/// <summary>A Linux desktop that draws with OpenGL, and so keeps the bottom row of a picture first.</summary>
[Supplies(typeof(SystemInfo), Ignored =
    "GetGraphicsUVStartsAtTop GetBatteryStatus SupportsAccelerometer IsGyroAvailable SupportsLocationService "
    + "SupportsVibration SupportsAudio SupportsComputeShaders GetGraphicsMultiThreaded UsesReversedZBuffer "
    + "GetCopyTextureSupport GetGraphicsDeviceID GetProcessorFrequencyMHz SupportsInstancing")]
internal static class SystemInfoPeer
{
    private const string Simulated = "Simulated";

    public static string GetOperatingSystem() => "Linux";

    public static OperatingSystemFamily GetOperatingSystemFamily() => OperatingSystemFamily.Linux;

    public static DeviceType GetDeviceType() => DeviceType.Desktop;

    public static string GetDeviceName() => Simulated;

    public static string GetDeviceModel() => Simulated;

    public static string GetDeviceUniqueIdentifier() => Guid.Empty.ToString("N");

    public static string GetProcessorType() => Simulated;

    public static int GetProcessorCount() => Environment.ProcessorCount;

    public static int GetPhysicalMemoryMB() => 8192;

    public static float GetBatteryLevel() => -1;

    public static GraphicsDeviceType GetGraphicsDeviceType() => GraphicsDeviceType.OpenGLCore;

    public static string GetGraphicsDeviceName() => Simulated;

    public static string GetGraphicsDeviceVendor() => Simulated;

    public static string GetGraphicsDeviceVersion() => Simulated;

    public static int GetGraphicsMemorySize() => 1024;

    public static int GetGraphicsShaderLevel() => 45;

    public static NPOTSupport GetNPOTSupport() => NPOTSupport.Full;

    public static int GetMaxTextureSize() => 16384;

    public static int GetMaxRenderTextureSize() => 16384;

    public static bool SupportsAsyncGPUReadback() => true;

    public static bool SupportsTextureFormatNative(TextureFormat format) => true;

    public static bool HasRenderTextureNative(RenderTextureFormat format) => true;

    public static bool IsFormatSupported(GraphicsFormat format, GraphicsFormatUsage usage) => true;

    public static GraphicsFormat GetCompatibleFormat(GraphicsFormat format, GraphicsFormatUsage usage) => format;

    public static GraphicsFormat GetGraphicsFormat(DefaultFormat format) =>
        format is DefaultFormat.DepthStencil or DefaultFormat.Shadow
            ? GraphicsFormat.D24_UNorm_S8_UInt
            : GraphicsFormat.R8G8B8A8_UNorm;
}
