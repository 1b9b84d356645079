using System.Runtime.InteropServices;
using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;

namespace Simulation;

[Supplies(typeof(UnsafeUtility), Ignored = "LeakRecord LeakErase")]
internal static unsafe class MemoryPeer
{
    public static void* Malloc(long size, int alignment, Allocator allocator) => (void*)Marshal.AllocHGlobal((IntPtr)size);

    public static void* MallocTracked(long size, int alignment, Allocator allocator, int framesToSkip) =>
        Malloc(size, alignment, allocator);

    public static void Free(void* memory, Allocator allocator) => Marshal.FreeHGlobal((IntPtr)memory);

    public static void FreeTracked(void* memory, Allocator allocator) => Free(memory, allocator);

    public static void MemCpy(void* to, void* from, long size) => MemMove(to, from, size);

    public static void MemMove(void* to, void* from, long size) => _ = memmove(to, from, (IntPtr)size);

    public static void MemSet(void* memory, byte value, long size) => _ = memset(memory, value, (IntPtr)size);

    public static int MemCmp(void* a, void* b, long size) => memcmp(a, b, (IntPtr)size);

    public static int SizeOf(Type type) => Marshal.SizeOf(type);

    [DllImport("libc")]
    private static extern void* memmove(void* to, void* from, IntPtr size);

    [DllImport("libc")]
    private static extern void* memset(void* memory, int value, IntPtr size);

    [DllImport("libc")]
    private static extern int memcmp(void* a, void* b, IntPtr size);
}
