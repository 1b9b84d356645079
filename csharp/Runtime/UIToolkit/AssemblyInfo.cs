// No scene refers to this assembly, so the linker would otherwise drop it.
[assembly: UnityEngine.Scripting.AlwaysLinkAssembly]
