namespace Simulation;

/// <summary>Results as they arrive from native code, garbage included.</summary>
internal static class Marshalling
{
    /// <summary>Unity makes a new string each time that one crosses over.</summary>
    public static string Fresh(string text) => string.IsNullOrEmpty(text) ? "" : string.Copy(text);

    public static Array ToArray<T>(List<T> items, Type element) where T : class
    {
        var array = (object[])Array.CreateInstance(element, items.Count);
        for (var i = 0; i < array.Length; i++)
        {
            array[i] = items[i];
        }
        return array;
    }

    /// <summary>Replaces the contents of a caller's <c>List</c> of any element type.</summary>
    public static void FillUntyped<T>(object list, List<T> items) where T : class
    {
        var results = (IList)list;
        results.Clear();
        foreach (var item in items)
        {
            results.Add(item);
        }
    }

    /// <summary>Replaces the contents of a list. <c>AddRange</c> could allocate.</summary>
    public static void Fill<T>(object list, List<T> items)
    {
        var results = (List<T>)list;
        results.Clear();
        foreach (var item in items)
        {
            results.Add(item);
        }
    }
}
