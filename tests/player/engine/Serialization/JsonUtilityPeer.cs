using System.Globalization;
using System.Json;
using System.Reflection;

namespace Simulation;

[Supplies(typeof(JsonUtility))]
internal static class JsonUtilityPeer
{
    public static string ToJsonInternal(object target, bool pretty) => WriteFields(target, pretty ? "\n" : "", 0);

    public static object FromJsonInternal(string json, object into, Type type)
    {
        JsonValue parsed;
        try
        {
            parsed = JsonValue.Parse(json);
        }
        catch (Exception failure) when (failure is ArgumentException or FormatException)
        {
            throw new ArgumentException($"JSON parse error: {failure.Message}");
        }
        var members = parsed as JsonObject ?? throw new ArgumentException("JSON must represent an object type.");
        return ReadFields(members, into ?? SerializedFields.NewInstance(type), 0);
    }

    /// <summary>Built-in structs are saved under their public names.</summary>
    private static string NameOf(FieldInfo field) =>
        field.DeclaringType == typeof(Rect) || field.DeclaringType == typeof(Vector2Int)
            || field.DeclaringType == typeof(Vector3Int)
            ? field.Name.Substring(2).Replace("Min", "").ToLowerInvariant()
            : field.Name;

    /// <summary><paramref name="margin"/> is empty for compact text, or else a line break and the indentation.</summary>
    private static string WriteFields(object target, string margin, int depth)
    {
        (target as ISerializationCallbackReceiver)?.OnBeforeSerialize();
        var colon = margin == "" ? ":" : ": ";
        var fields = depth > SerializedFields.DepthLimit ? [] : SerializedFields.Of(target.GetType());
        var members = fields.Select(
            field => $"\"{NameOf(field)}\"{colon}{Write(field.GetValue(target), field.FieldType, Indent(margin), depth + 1)}");
        return Enclose("{", members, "}", margin);
    }

    private static string Write(object value, Type type, string margin, int depth)
    {
        if (SerializedFields.ElementOf(type) is { } element)
        {
            var items = (value as IEnumerable)?.Cast<object>() ?? [];
            return Enclose("[", items.Select(item => Write(item, element, Indent(margin), depth)), "]", margin);
        }
        return value switch
        {
            _ when typeof(Object).IsAssignableFrom(type) => $"{{\"instanceID\":{((Object)value).Peer()?.Id ?? 0}}}",
            _ when type == typeof(string) => new JsonPrimitive((string)value ?? "").ToString(),
            bool flag => flag ? "true" : "false",
            float or double => WriteReal(Convert.ToDouble(value, CultureInfo.InvariantCulture)),
            Enum or char => Convert.ToInt64(value, CultureInfo.InvariantCulture).ToString(CultureInfo.InvariantCulture),
            _ when type.IsPrimitive => Convert.ToString(value, CultureInfo.InvariantCulture),
            _ => WriteFields(value ?? SerializedFields.NewInstance(type), margin, depth),
        };
    }

    private static string WriteReal(double value)
    {
        var text = value.ToString("R", CultureInfo.InvariantCulture);
        return text.All(c => c == '-' || char.IsDigit(c)) ? text + ".0" : text;
    }

    private static string Indent(string margin) => margin == "" ? "" : margin + "    ";

    private static string Enclose(string open, IEnumerable<string> items, string close, string margin)
    {
        var body = string.Join(",", items.Select(item => Indent(margin) + item));
        return open + body + (body == "" ? "" : margin) + close;
    }

    private static object ReadFields(JsonObject members, object target, int depth)
    {
        foreach (var field in SerializedFields.Of(target.GetType()))
        {
            var current = field.GetValue(target);
            var isPresent = members.TryGetValue(NameOf(field), out var json);
            if (isPresent || (current == null && field.FieldType != typeof(string) && depth < SerializedFields.DepthLimit))
            {
                field.SetValue(target, Read(json, field.FieldType, current, depth + 1));
            }
        }
        (target as ISerializationCallbackReceiver)?.OnAfterDeserialize();
        return target;
    }

    /// <summary>A value of the wrong kind is no error: it leaves the field as it was, or empty.</summary>
    private static object Read(JsonValue json, Type type, object current, int depth)
    {
        if (SerializedFields.ElementOf(type) is { } element)
        {
            return SerializedFields.NewCollection(
                type, ((IList<JsonValue>)(json as JsonArray) ?? []).Select(item => Read(item, element, null, depth)));
        }
        if (typeof(Object).IsAssignableFrom(type))
        {
            return json is JsonObject link && link.TryGetValue("instanceID", out var id) ? Peers.Find(id) : current;
        }
        if (type == typeof(string))
        {
            return json?.JsonType == JsonType.String ? (string)json : (json as JsonPrimitive)?.ToString() ?? "";
        }
        if (!type.IsPrimitive && !type.IsEnum)
        {
            return ReadFields(json as JsonObject ?? [], current ?? SerializedFields.NewInstance(type), depth);
        }
        return json?.JsonType switch
        {
            JsonType.Boolean => ReadNumber((bool)json ? "1" : "0", type),
            JsonType.Number => ReadNumber(json.ToString(), type),
            _ => current ?? Activator.CreateInstance(type),
        };
    }

    private static object ReadNumber(string text, Type type)
    {
        if (type == typeof(float) || type == typeof(double))
        {
            return Convert.ChangeType(text, type, CultureInfo.InvariantCulture);
        }
        var whole = decimal.Truncate(decimal.Parse(text, NumberStyles.Float, CultureInfo.InvariantCulture));
        return type.IsEnum
            ? Enum.ToObject(type, (long)whole)
            : type == typeof(char) ? (char)whole : Convert.ChangeType(whole, type, CultureInfo.InvariantCulture);
    }
}
