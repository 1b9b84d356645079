using System.Linq;
using Mono.Cecil;
using Mono.Cecil.Cil;

namespace Simulation.Patcher;

/// <summary>
/// <c>CORE UNITY OUT</c> writes a core module whose <c>Application.isEditor</c> is true.
/// It is a constant in managed code, so no extern can supply it.
/// </summary>
internal static class Program
{
    private static void Main(string[] arguments)
    {
        using var resolver = new DefaultAssemblyResolver();
        resolver.AddSearchDirectory(arguments[1]);
        using var core = ModuleDefinition.ReadModule(arguments[0], new ReaderParameters { AssemblyResolver = resolver });
        var getter = core.GetType("UnityEngine.Application").Methods.Single(method => method.Name == "get_isEditor");
        getter.Body = new MethodBody(getter);
        getter.Body.Instructions.Add(Instruction.Create(OpCodes.Ldc_I4_1));
        getter.Body.Instructions.Add(Instruction.Create(OpCodes.Ret));
        core.Write(arguments[2]);
    }
}
