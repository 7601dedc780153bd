#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Parlour
{
    /// <summary>.NET Standard has no JSON, and the usual libraries rely on reflection. This reads only the engine's own, which has no spaces.</summary>
    static class Json
    {
        public static object? Field(object? json, string name) =>
            json is Dictionary<string, object?> fields && fields.TryGetValue(name, out var value) ? value : null;

        public static IReadOnlyList<T> List<T>(object? json, Converter<object?, T> read) =>
            json is List<object?> items ? items.ConvertAll(read) : (IReadOnlyList<T>)Array.Empty<T>();

        public static IReadOnlyDictionary<string, T> Table<T>(object? json, Func<object?, T> read) =>
            (json as Dictionary<string, object?> ?? new Dictionary<string, object?>()).ToDictionary(own => own.Key, own => read(own.Value));

        /// <summary>A field that is null is left out.</summary>
        public static string Write(object value) => value switch
        {
            string text => "\"" + string.Concat(text.Select(own => own < ' ' || own == '"' || own == '\\' ? $"\\u{(int)own:x4}" : own.ToString())) + "\"",
            bool flag => flag ? "true" : "false",
            IFormattable number => number.ToString(null, CultureInfo.InvariantCulture),
            IEnumerable<KeyValuePair<string, double>> table => Write(table.ToDictionary(own => own.Key, own => (object?)own.Value)),
            Dictionary<string, object?> fields => "{" + string.Join(",", fields.Where(own => own.Value != null).Select(own => Write(own.Key) + ":" + Write(own.Value!))) + "}",
            _ => "[" + string.Join(",", ((IEnumerable)value).Cast<object>().Select(Write)) + "]",
        };

        public static object? Read(string json)
        {
            int at = 0;
            return Read(json, ref at);
        }

        static object? Read(string json, ref int at)
        {
            switch (json[at])
            {
                case '"': return Text(json, ref at);
                case 'n': at += 4; return null;
                case 't': at += 4; return true;
                case 'f': at += 5; return false;
                case '[':
                    var items = new List<object?>();
                    while (HasMore(json, ref at, ']')) items.Add(Read(json, ref at));
                    return items;
                case '{':
                    var fields = new Dictionary<string, object?>();
                    while (HasMore(json, ref at, '}'))
                    {
                        string name = Text(json, ref at);
                        at++;
                        fields[name] = Read(json, ref at);
                    }
                    return fields;
                default:
                    int start = at;
                    while (at < json.Length && json[at] != ',' && json[at] != ']' && json[at] != '}') at++;
                    return double.Parse(json.AsSpan(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture);
            }
        }

        /// <summary>Steps over an opening bracket, a comma, or the closing bracket.</summary>
        static bool HasMore(string json, ref int at, char closing)
        {
            if (json[at++] == closing) return false;
            if (json[at] != closing) return true;
            at++;
            return false;
        }

        static string Text(string json, ref int at)
        {
            StringBuilder? unescaped = null;
            int start = ++at;
            for (; json[at] != '"'; at++)
            {
                if (json[at] != '\\') continue;
                (unescaped ??= new StringBuilder()).Append(json, start, at - start);
                char code = json[++at];
                unescaped.Append(code == 'u' ? (char)Convert.ToInt32(json.Substring(at + 1, 4), 16) : "\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(code)]);
                if (code == 'u') at += 4;
                start = at + 1;
            }
            string rest = json.Substring(start, at++ - start);
            return unescaped?.Append(rest).ToString() ?? rest;
        }
    }
}
