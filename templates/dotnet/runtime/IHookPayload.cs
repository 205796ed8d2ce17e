#pragma warning disable CA1000 // Static abstract members are called on the implementing type, which is not generic.

/// <summary>A type of the hook schema, which can be decoded from JSON and encoded again.</summary>
/// <typeparam name="TSelf">The type itself.</typeparam>
public interface IHookPayload<TSelf>
    where TSelf : IHookPayload<TSelf>
{
    /// <summary>Decodes a value, which stays valid when the element's document is disposed.</summary>
    /// <param name="json">The JSON to decode.</param>
    /// <returns>The decoded value.</returns>
    /// <exception cref="global::System.Text.Json.JsonException">The JSON does not fit the type.</exception>
    static abstract TSelf FromJson(JsonElement json);

    /// <summary>Decodes a value from JSON text.</summary>
    /// <param name="json">The JSON to decode.</param>
    /// <returns>The decoded value.</returns>
    /// <exception cref="global::System.Text.Json.JsonException">The text is not JSON, or does not fit the type.</exception>
    static abstract TSelf FromJson(string json);

    /// <summary>Encodes this value as JSON text.</summary>
    /// <returns>The JSON, on one line.</returns>
    string ToJson();

    /// <summary>Encodes this value.</summary>
    /// <param name="writer">Where to write the JSON.</param>
    void WriteTo(Utf8JsonWriter writer);
}
