/// <summary>Converts any JSON, such as a tool's arguments, to and from types of your own.</summary>
public static class HookUntypedJson
{
    private const string Reflection = "Uses reflection. To trim or compile ahead of time, pass a JsonTypeInfo.";

    private static readonly JsonSerializerOptions s_camelCase = new() { PropertyNamingPolicy = JsonNamingPolicy.CamelCase };

    /// <summary>Reads the JSON as a <typeparamref name="T"/>. Without options, names are in camel case.</summary>
    /// <exception cref="global::System.Text.Json.JsonException">The JSON is null, or does not fit the type.</exception>
    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    public static T ReadAs<T>(this JsonElement json, JsonSerializerOptions? options = null) =>
        json.Deserialize<T>(options ?? s_camelCase) ?? throw UnexpectedNull();

    /// <summary>Reads the JSON as a <typeparamref name="T"/>, without reflection.</summary>
    /// <exception cref="global::System.Text.Json.JsonException">The JSON is null, or does not fit the type.</exception>
    public static T ReadAs<T>(this JsonElement json, JsonTypeInfo<T> typeInfo) => json.Deserialize(typeInfo) ?? throw UnexpectedNull();

    /// <summary>
    /// The object to send in place of <paramref name="original"/>: its properties, with those of
    /// <paramref name="changed"/> over them. Properties that <paramref name="changed"/> lacks are kept,
    /// and those that it sets to <see langword="null"/> are removed. Without options, names are in camel case.
    /// </summary>
    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    public static JsonElement Overlay<T>(this JsonElement original, T changed, JsonSerializerOptions? options = null) =>
        Merge(original, JsonSerializer.SerializeToElement(changed, options ?? s_camelCase));

    /// <summary>Like the other overload, without reflection.</summary>
    public static JsonElement Overlay<T>(this JsonElement original, T changed, JsonTypeInfo<T> typeInfo) =>
        Merge(original, JsonSerializer.SerializeToElement(changed, typeInfo));

    /// <summary>The properties of an object, for an output property that the schema declares as a map.</summary>
    public static Dictionary<string, JsonElement> ToPropertyMap(this JsonElement json)
    {
        Dictionary<string, JsonElement> properties = [];
        foreach (JsonProperty property in json.EnumerateObject())
        {
            properties[HookText.ReadName(property)] = property.Value;
        }

        return properties;
    }

    private static JsonElement Merge(JsonElement original, JsonElement changes)
    {
        Dictionary<string, JsonElement> merged = original.ValueKind == JsonValueKind.Object ? ToPropertyMap(original) : [];
        foreach ((string key, JsonElement value) in ToPropertyMap(changes))
        {
            merged[key] = value;
            if (value.ValueKind == JsonValueKind.Null)
            {
                merged.Remove(key);
            }
        }

        return HookCodec.Parse(HookCodec.Encode(merged, HookCodec.PutAnyMap));
    }

    private static JsonException UnexpectedNull() => new("Expected a value, got null.");
}
