/// <summary>Decodes and encodes payloads. This part holds what does not depend on the schema.</summary>
internal static partial class HookCodec
{
    /// <summary>How deep JSON may nest. System.Text.Json stops at 64 unless told otherwise.</summary>
    public const int MaxDepth = 512;

    private static readonly JsonWriterOptions s_writerOptions = new() { MaxDepth = MaxDepth };

    public static JsonElement Parse(ReadOnlyMemory<byte> json)
    {
        using JsonDocument document = JsonDocument.Parse(json, new JsonDocumentOptions { MaxDepth = MaxDepth });
        return document.RootElement.Clone();
    }

    public static T Decode<T>(JsonElement json, Func<HookValue, T> read) => read(new HookValue(json.Clone(), "$"));

    public static T Decode<T>(string json, Func<HookValue, T> read) => Decode(Parse(Encoding.UTF8.GetBytes(json)), read);

    public static byte[] Encode<T>(T value, Action<Utf8JsonWriter, T> write)
    {
        using var buffer = new HookBuffer();
        using var writer = new Utf8JsonWriter(buffer, s_writerOptions);
        write(writer, value);
        writer.Flush();
        return buffer.Written.ToArray();
    }

    public static string EncodeText<T>(T value, Action<Utf8JsonWriter, T> write) => Encoding.UTF8.GetString(Encode(value, write));

    public static void PutAny(Utf8JsonWriter writer, JsonElement value) => HookText.Write(writer, value);

    public static void PutAnyButNull(Utf8JsonWriter writer, JsonElement value) =>
        PutAny(writer, value.ValueKind != JsonValueKind.Null ? value : throw UnexpectedNull());

    public static void PutNull(Utf8JsonWriter writer, object? value)
    {
        if (value is not null)
        {
            throw new JsonException("The schema allows only null here.");
        }

        writer.WriteNullValue();
    }

    public static void PutBoolean(Utf8JsonWriter writer, bool value) => writer.WriteBooleanValue(value);

    public static void PutInteger(Utf8JsonWriter writer, long value) => writer.WriteNumberValue(value);

    public static void PutNumber(Utf8JsonWriter writer, double value) =>
        writer.WriteNumberValue(double.IsFinite(value) ? value : throw new JsonException("JSON has no NaN or infinity."));

    public static void PutInstant(Utf8JsonWriter writer, DateTimeOffset value) => writer.WriteNumberValue(value.ToUnixTimeMilliseconds());

    public static void PutString(Utf8JsonWriter writer, string value) => HookText.Write(writer, value ?? throw UnexpectedNull());

    public static void PutNullable<T>(Utf8JsonWriter writer, T? value, Action<Utf8JsonWriter, T> write)
        where T : class
    {
        if (value is null)
        {
            writer.WriteNullValue();
        }
        else
        {
            write(writer, value);
        }
    }

    public static void PutNullable<T>(Utf8JsonWriter writer, T? value, Action<Utf8JsonWriter, T> write)
        where T : struct
    {
        if (value is { } present)
        {
            write(writer, present);
        }
        else
        {
            writer.WriteNullValue();
        }
    }

    public static void PutList<T>(Utf8JsonWriter writer, IReadOnlyList<T> items, Action<Utf8JsonWriter, T> write)
    {
        writer.WriteStartArray();
        foreach (T item in items ?? throw UnexpectedNull())
        {
            write(writer, item);
        }

        writer.WriteEndArray();
    }

    public static void PutMap<T>(Utf8JsonWriter writer, IReadOnlyDictionary<string, T> entries, Action<Utf8JsonWriter, T> write) =>
        new HookFieldWriter<T>(writer, entries ?? throw UnexpectedNull()).End(write);

    public static void PutAnyMap(Utf8JsonWriter writer, IReadOnlyDictionary<string, JsonElement> entries)
    {
        if (entries is HookObjectView view)
        {
            PutAny(writer, view.Element);
        }
        else
        {
            PutMap(writer, entries, PutAny);
        }
    }

    private static JsonException UnexpectedNull() => new("The schema does not allow null here.");
}
