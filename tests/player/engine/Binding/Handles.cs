using System.Runtime.InteropServices;

namespace Simulation;

/// <summary>The <c>m_Ptr</c> by which a class such as <c>RectOffset</c> holds its peer.</summary>
internal static class Handles
{
    public static IntPtr Create(object peer) => GCHandle.ToIntPtr(GCHandle.Alloc(peer));

    public static object Target(IntPtr handle) => handle == IntPtr.Zero ? null : GCHandle.FromIntPtr(handle).Target;

    public static void Free(IntPtr handle)
    {
        if (handle != IntPtr.Zero)
        {
            GCHandle.FromIntPtr(handle).Free();
        }
    }
}
