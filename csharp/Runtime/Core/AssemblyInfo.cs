using System.Runtime.CompilerServices;

// No scene refers to this assembly, so the linker would otherwise drop it.
[assembly: UnityEngine.Scripting.AlwaysLinkAssembly]

[assembly: InternalsVisibleTo("StateBridge.Editor")]
[assembly: InternalsVisibleTo("StateBridge.Editor.TestRunner")]
[assembly: InternalsVisibleTo("StateBridge.InputSystem")]
[assembly: InternalsVisibleTo("StateBridge.Physics")]
[assembly: InternalsVisibleTo("StateBridge.Physics2D")]
[assembly: InternalsVisibleTo("StateBridge.ScreenCapture")]
[assembly: InternalsVisibleTo("StateBridge.TextMeshPro")]
[assembly: InternalsVisibleTo("StateBridge.UIToolkit")]
