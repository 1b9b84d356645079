using System;
using System.IO;
using System.Linq;
using Mono.Cecil;

namespace Simulation.Binder;

/// <summary>
/// Writes changed copies of Unity's assemblies.
/// <c>open UNITY OUT</c> makes the copies that the engine is compiled against, with everything public.
/// <c>bind UNITY OUT ENGINE</c> makes the modules that a player runs, whose externs call the engine.
/// </summary>
internal static class Program
{
    private const string Modules = "UnityEngine*Module.dll";

    private static int Main(string[] arguments)
    {
        var (unity, output) = (arguments[1], arguments[2]);
        using var resolver = new DefaultAssemblyResolver();
        resolver.AddSearchDirectory(unity);
        var reading = new ReaderParameters { AssemblyResolver = resolver };
        var modules = Directory.GetFiles(unity, Modules).Select(path => ModuleDefinition.ReadModule(path, reading)).ToList();
        var peerField = AddPeerField(modules.Single(module => module.Name == "UnityEngine.CoreModule.dll"));

        if (arguments[0] == "open")
        {
            foreach (var package in new[] { "UnityEngine.UI.dll", "Unity.TextMeshPro.dll" })
            {
                modules.Add(ModuleDefinition.ReadModule(Path.Combine(unity, package), reading));
            }
            modules.ForEach(MakePublic);
            modules.Add(ModuleDefinition.ReadModule(Path.Combine(unity, "UnityEngine.dll"), reading));
        }
        else
        {
            var engine = ModuleDefinition.ReadModule(arguments[3], reading);
            var peers = new Peers(engine);
            var externs = new Externs(engine, peers, peerField);
            modules.ForEach(externs.Bind);
            var mistakes = peers.Mistakes();
            mistakes.ForEach(Console.Error.WriteLine);
            if (mistakes.Count > 0)
            {
                return 1;
            }
            foreach (var type in engine.Types.Where(type => type.Namespace == "Simulation"))
            {
                type.IsPublic = true;
            }
            modules.Add(engine);
        }

        modules.ForEach(module => module.Write(Path.Combine(output, module.Name)));
        return 0;
    }

    /// <summary>Gives every engine object a direct link to its native half.</summary>
    private static FieldDefinition AddPeerField(ModuleDefinition core)
    {
        var field = new FieldDefinition(
            "SimulatedPeer", FieldAttributes.Public | FieldAttributes.NotSerialized, core.TypeSystem.Object);
        core.GetType("UnityEngine.Object").Fields.Add(field);
        return field;
    }

    private static void MakePublic(ModuleDefinition module)
    {
        foreach (var type in module.GetTypes())
        {
            if (type.IsNested)
            {
                type.IsNestedPublic = true;
            }
            else if (type.Namespace.StartsWith("Unity", StringComparison.Ordinal))
            {
                type.IsPublic = true;
            }
            foreach (var method in type.Methods)
            {
                method.IsPublic = true;
            }
            // An event's field has the event's name, so opening it would make that name ambiguous.
            foreach (var field in type.Fields.Where(field => type.Events.All(other => other.Name != field.Name)))
            {
                field.IsPublic = true;
            }
        }
    }
}
