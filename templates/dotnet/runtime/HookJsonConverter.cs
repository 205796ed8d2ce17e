/// <summary>
/// Makes <c>JsonSerializer</c> use a payload's own encoding. Every payload type already names it,
/// so there is nothing to register.
/// </summary>
/// <typeparam name="T">The payload type.</typeparam>
public sealed class HookJsonConverter<T> : JsonConverter<T>
    where T : IHookPayload<T>
{
    /// <summary>Whether the type is <typeparamref name="T"/> or one of its variants.</summary>
    /// <param name="typeToConvert">The type to check.</param>
    /// <returns>Whether this converter handles it.</returns>
    public override bool CanConvert(Type typeToConvert) => typeof(T).IsAssignableFrom(typeToConvert);

    /// <inheritdoc/>
    public override T Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        T.FromJson(JsonElement.ParseValue(ref reader));

    /// <inheritdoc/>
    public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
        value.WriteTo(writer);
}
