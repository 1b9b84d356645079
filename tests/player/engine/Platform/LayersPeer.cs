namespace Simulation;

/// <summary>The layers of a new project. It has one sorting layer.</summary>
[Supplies(typeof(LayerMask))]
[Supplies(typeof(SortingLayer), Ignored = "GetLayerValueFromID GetLayerValueFromName NameToID")]
internal static class LayersPeer
{
    public const string SortingLayerName = "Default";

    private static readonly string[] Names = ["Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI"];

    public static string LayerToName(int layer) => Marshalling.Fresh(Names.ElementAtOrDefault(layer));

    public static int NameToLayer(string name) => Array.IndexOf(Names, name);

    public static int[] GetSortingLayerIDsInternal() => [0];

    public static bool IsValid(int id) => id == 0;

    public static string IDToName(int id) => IsValid(id) ? SortingLayerName : "<unknown layer>";
}
