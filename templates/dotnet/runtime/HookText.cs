/// <summary>
/// Reads and writes JSON strings that may hold half of a surrogate pair, as truncated text does.
/// System.Text.Json throws when it reads one, and writes one as U+FFFD.
/// </summary>
internal static class HookText
{
    public static string Read(JsonElement text)
    {
        try
        {
            return text.GetString()!;
        }
        catch (InvalidOperationException)
        {
            return Unquote(text.GetRawText());
        }
    }

    public static string ReadName(JsonProperty property)
    {
        try
        {
            return property.Name;
        }
        catch (InvalidOperationException)
        {
            return Unquote(property.ToString());
        }
    }

    // Each of JSON's escapes means the same in a pattern.
    public static string Unescape(string text) => text.Contains('\\') ? Regex.Unescape(text) : text;

    public static JsonElement? Find(JsonElement json, string key)
    {
        try
        {
            return json.TryGetProperty(key, out JsonElement value) ? value : null;
        }
        catch (InvalidOperationException)
        {
            JsonElement? last = null;
            foreach (JsonProperty property in json.EnumerateObject())
            {
                last = ReadName(property) == key ? property.Value : last;
            }

            return last;
        }
    }

    public static void Write(Utf8JsonWriter writer, string text)
    {
        if (!HasHalfPair(text))
        {
            writer.WriteStringValue(text);
            return;
        }

        var quoted = new StringBuilder("\"");
        foreach (char unit in text)
        {
            _ = unit is < ' ' or > '~' or '"' or '\\'
                ? quoted.Append(CultureInfo.InvariantCulture, $"\\u{(int)unit:X4}")
                : quoted.Append(unit);
        }

        writer.WriteRawValue(quoted.Append('"').ToString(), skipInputValidation: true);
    }

    public static void Write(Utf8JsonWriter writer, JsonElement json)
    {
        if (MayEscapeSurrogates(json))
        {
            Copy(writer, json, text => writer.WriteRawValue(text.GetRawText(), skipInputValidation: true));
        }
        else
        {
            json.WriteTo(writer);
        }
    }

    /// <summary>The same JSON with U+FFFD for each half pair, so that System.Text.Json can write it.</summary>
    public static JsonElement Mend(JsonElement json) => MayEscapeSurrogates(json)
        ? HookCodec.Parse(HookCodec.Encode(json, (writer, value) => Copy(writer, value, text => writer.WriteStringValue(Read(text)))))
        : json;

    private static bool MayEscapeSurrogates(JsonElement json) => json.GetRawText().Contains("\\ud", StringComparison.OrdinalIgnoreCase);

    private static bool HasHalfPair(ReadOnlySpan<char> text)
    {
        while (text.IndexOfAnyInRange('\uD800', '\uDFFF') is >= 0 and int at)
        {
            if (at + 1 == text.Length || !char.IsSurrogatePair(text[at], text[at + 1]))
            {
                return true;
            }

            text = text[(at + 2)..];
        }

        return false;
    }

    // The string that the JSON starts with.
    private static string Unquote(string json)
    {
        int end = 1;
        while (json[end] != '"')
        {
            end += json[end] == '\\' ? 2 : 1;
        }

        return Unescape(json[1..end]);
    }

    // The writer's own limit on depth ends the recursion.
    private static void Copy(Utf8JsonWriter writer, JsonElement json, Action<JsonElement> writeString)
    {
        switch (json.ValueKind)
        {
            case JsonValueKind.Object:
                writer.WriteStartObject();
                foreach (JsonProperty property in json.EnumerateObject())
                {
                    writer.WritePropertyName(ReadName(property));
                    Copy(writer, property.Value, writeString);
                }

                writer.WriteEndObject();
                break;
            case JsonValueKind.Array:
                writer.WriteStartArray();
                foreach (JsonElement item in json.EnumerateArray())
                {
                    Copy(writer, item, writeString);
                }

                writer.WriteEndArray();
                break;
            case JsonValueKind.String:
                writeString(json);
                break;
            default:
                json.WriteTo(writer);
                break;
        }
    }
}
