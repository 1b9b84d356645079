using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using UnityEngine;

namespace StateBridge.Runtime
{
    /// <summary>Writes the values that JsonUtility cannot: bare numbers, strings, lists and dictionaries.</summary>
    internal static class Json
    {
        /// <summary>A collection that contains itself would otherwise overflow the stack.</summary>
        private const int Deepest = 16;

        internal static Dictionary<string, object> Map(params (string Key, object Value)[] fields)
        {
            var map = new Dictionary<string, object>();
            foreach (var (key, value) in fields)
            {
                map.Add(key, value);
            }
            return map;
        }

        internal static string Object(params (string Key, object Value)[] fields) => Write(Map(fields));

        internal static string Write(object value, int depth = 0)
        {
            switch (value)
            {
                case null:
                case float single when float.IsNaN(single) || float.IsInfinity(single):
                case double real when double.IsNaN(real) || double.IsInfinity(real):
                    return "null";
                case bool flag:
                    return flag ? "true" : "false";
                case string _:
                case char _:
                case Enum _:
                case Guid _:
                case TimeSpan _:
                    return Quote(value.ToString());
                case DateTime time:
                    return Quote(time.ToString("o", CultureInfo.InvariantCulture));
                case float _:
                case double _:
                    return ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture);
                case IConvertible number:
                    return number.ToString(CultureInfo.InvariantCulture);
                case UnityEngine.Object asset:
                    return asset ? Quote(asset.name) : "null";
                case IEnumerable items:
                    return WriteCollection(items, depth);
                default:
                    return JsonUtility.ToJson(value);
            }
        }

        private static string WriteCollection(IEnumerable items, int depth)
        {
            if (depth == Deepest)
            {
                throw new ArgumentException($"the value is nested more than {Deepest} deep");
            }
            var parts = new List<string>();
            if (items is IDictionary map)
            {
                foreach (DictionaryEntry entry in map)
                {
                    var key = Convert.ToString(entry.Key, CultureInfo.InvariantCulture);
                    parts.Add(Quote(key) + ":" + Write(entry.Value, depth + 1));
                }
                return "{" + string.Join(",", parts) + "}";
            }
            foreach (var item in items)
            {
                parts.Add(Write(item, depth + 1));
            }
            return "[" + string.Join(",", parts) + "]";
        }

        private static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (var character in text)
            {
                if (character < ' ' || character == '"' || character == '\\')
                {
                    quoted.Append("\\u").Append(((int)character).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    quoted.Append(character);
                }
            }
            return quoted.Append('"').ToString();
        }
    }
}
