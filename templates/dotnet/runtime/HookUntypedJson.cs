/// <summary>Converts any JSON, such as a tool's arguments, to and from types of your own.</summary>
public static class HookUntypedJson
{
    private const string Reflection = "Uses reflection. To trim or compile ahead of time, pass a JsonTypeInfo.";

    private static JsonSerializerOptions? s_defaults;

    /// <summary>
    /// Reads the JSON as a <typeparamref name="T"/>. Without options, names are in camel case, and a
    /// record's parameter must be present unless it is nullable or has a default.
    /// </summary>
    /// <exception cref="global::System.Text.Json.JsonException">The JSON is null, or does not fit the type.</exception>
    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    public static T ReadAs<T>(this JsonElement json, JsonSerializerOptions? options = null) =>
        json.Deserialize<T>(options ?? Defaults()) ?? throw UnexpectedNull();

    /// <summary>Reads the JSON as a <typeparamref name="T"/>, without reflection.</summary>
    /// <exception cref="global::System.Text.Json.JsonException">The JSON is null, or does not fit the type.</exception>
    public static T ReadAs<T>(this JsonElement json, JsonTypeInfo<T> typeInfo) => json.Deserialize(typeInfo) ?? throw UnexpectedNull();

    /// <summary>Reads an optional property, as the overload for a required one does.</summary>
    /// <exception cref="global::System.Text.Json.JsonException">The JSON is absent or null, or does not fit the type.</exception>
    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    public static T ReadAs<T>(this JsonElement? json, JsonSerializerOptions? options = null) => ReadAs<T>(json ?? throw UnexpectedNull(), options);

    /// <summary>Reads an optional property, without reflection.</summary>
    /// <exception cref="global::System.Text.Json.JsonException">The JSON is absent or null, or does not fit the type.</exception>
    public static T ReadAs<T>(this JsonElement? json, JsonTypeInfo<T> typeInfo) => ReadAs(json ?? throw UnexpectedNull(), typeInfo);

    /// <summary>
    /// The object to send in place of <paramref name="original"/>: its properties, with those of
    /// <paramref name="changed"/> over them. Properties that <paramref name="changed"/> lacks are kept,
    /// and those that it changes to <see langword="null"/> are removed. Without options, names are in camel case.
    /// </summary>
    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    public static JsonElement Overlay<T>(this JsonElement original, T changed, JsonSerializerOptions? options = null)
    {
        options ??= Defaults();
        return Merge(original, JsonSerializer.SerializeToElement(changed, options), options.GetTypeInfo(typeof(T)));
    }

    /// <summary>The object to send in place of <paramref name="original"/>, without reflection.</summary>
    public static JsonElement Overlay<T>(this JsonElement original, T changed, JsonTypeInfo<T> typeInfo) =>
        Merge(original, JsonSerializer.SerializeToElement(changed, typeInfo), typeInfo);

    /// <summary>The object to send in place of an optional property. One that is absent has no properties to keep.</summary>
    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    public static JsonElement Overlay<T>(this JsonElement? original, T changed, JsonSerializerOptions? options = null) =>
        Overlay(original.GetValueOrDefault(), changed, options);

    /// <summary>The object to send in place of an optional property, without reflection.</summary>
    public static JsonElement Overlay<T>(this JsonElement? original, T changed, JsonTypeInfo<T> typeInfo) =>
        Overlay(original.GetValueOrDefault(), changed, typeInfo);

    /// <summary>The object that an input property holds, where the schema declares it as a map. An absent one gives <see langword="null"/>.</summary>
    public static JsonElement? ToObjectElement(this IReadOnlyDictionary<string, JsonElement>? properties) =>
        properties is null ? null : HookCodec.Parse(HookCodec.Encode(properties, HookCodec.PutAnyMap));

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

    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    private static JsonSerializerOptions Defaults() => s_defaults ??= new()
    {
        MaxDepth = HookCodec.MaxDepth,
        PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
        Converters = { new OptionalConverter() },
        TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { RequireParameters, RefuseUnsettable } },
    };

    // Otherwise a guard whose name for an argument is not the tool's would read null, and let the tool run.
    [RequiresUnreferencedCode(Reflection)]
    private static void RequireParameters(JsonTypeInfo typeInfo)
    {
        // Only the compiler can declare this method, and it does so in each record class.
        bool isRecord = typeInfo.Type.GetMethod("<Clone>$") is not null;
        ConstructorInfo[] marked = Array.FindAll(
            typeInfo.Type.GetConstructors(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic),
            candidate => isRecord && candidate.IsDefined(typeof(JsonConstructorAttribute), inherit: false));
        if ((marked.Length > 0 ? marked : typeInfo.Type.GetConstructors()) is not [var constructor])
        {
            return;
        }

        var nullability = new NullabilityInfoContext();
        ParameterInfo[] required = Array.FindAll(
            constructor.GetParameters(),
            parameter => !parameter.HasDefaultValue && nullability.Create(parameter).WriteState != NullabilityState.Nullable);
        foreach (JsonPropertyInfo property in typeInfo.Properties)
        {
            if (property is { IsExtensionData: false, AttributeProvider: MemberInfo member }
                && (property.Set is not null || (isRecord && property.Get is not null))
                && Array.Exists(required, parameter => member.Name.Equals(parameter.Name, StringComparison.OrdinalIgnoreCase)))
            {
                // A required property must have a setter, though the constructor takes the value.
                property.Set ??= static (_, _) => { };
                property.IsRequired = true;
            }
        }
    }

    // The serializer passes over a property without a public setter. A guard would judge its initial value,
    // and Overlay would send that in place of the argument. Setting it anyway would let the JSON replace
    // what a constructor has computed.
    private static void RefuseUnsettable(JsonTypeInfo typeInfo)
    {
        foreach (JsonPropertyInfo property in typeInfo.Properties)
        {
            if (property is { Set: null, Get: { } get, IsExtensionData: false, AttributeProvider: PropertyInfo member }
                && (member.CanWrite || member.GetMethod!.IsDefined(typeof(CompilerGeneratedAttribute), inherit: false)))
            {
                property.Set = (owner, value) =>
                {
                    if (!Equals(get(owner), value))
                    {
                        throw new JsonException($"{typeInfo.Type.Name}.{member.Name} cannot be set. Give it a public init accessor, or mark it with [JsonIgnore].");
                    }
                };
            }
        }
    }

    private static JsonElement Merge(JsonElement original, JsonElement changes, JsonTypeInfo typeInfo)
    {
        Dictionary<string, JsonElement> merged = original.ValueKind == JsonValueKind.Object ? ToPropertyMap(original) : [];
        foreach ((string name, JsonElement value) in ToPropertyMap(changes))
        {
            foreach (string key in KeysFor(name, merged, typeInfo))
            {
                if (value.ValueKind != JsonValueKind.Null)
                {
                    merged[key] = value;
                }
                else if (merged.GetValueOrDefault(key).ValueKind != JsonValueKind.Null)
                {
                    merged.Remove(key);
                }
            }
        }

        return HookCodec.Parse(HookCodec.Encode(merged, HookCodec.PutAnyMap));
    }

    // If the options ignore case, a member FilePath is read from "filePath", so it goes back there.
    private static List<string> KeysFor(string name, Dictionary<string, JsonElement> original, JsonTypeInfo typeInfo)
    {
        List<string> keys = [];
        if (typeInfo.Options.PropertyNameCaseInsensitive
            && new List<JsonPropertyInfo>(typeInfo.Properties).Exists(member => member.Name == name))
        {
            keys.AddRange(original.Keys);
            keys.RemoveAll(key => !key.Equals(name, StringComparison.OrdinalIgnoreCase));
        }

        return keys.Count > 0 ? keys : [name];
    }

    private static JsonException UnexpectedNull() => new("Expected a value, got null.");

    /// <summary>Converts a <see cref="HookOptional{T}"/> as its value. One that is unset is written as null.</summary>
    [RequiresDynamicCode(Reflection)]
    [RequiresUnreferencedCode(Reflection)]
    private sealed class OptionalConverter : JsonConverter<object>
    {
        public override bool HandleNull => true;

        public override bool CanConvert(Type typeToConvert) =>
            typeToConvert.IsGenericType && typeToConvert.GetGenericTypeDefinition() == typeof(HookOptional<>);

        public override object Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
            typeToConvert.GetConstructors()[0].Invoke([JsonSerializer.Deserialize(ref reader, typeToConvert.GenericTypeArguments[0], options)]);

        public override void Write(Utf8JsonWriter writer, object value, JsonSerializerOptions options) =>
            JsonSerializer.Serialize(writer, value.GetType().GetProperty("Value")!.GetValue(value), options);
    }
}
