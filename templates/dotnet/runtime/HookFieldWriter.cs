/// <summary>Writes a JSON object: its declared properties, then the extra ones of other names.</summary>
internal readonly struct HookFieldWriter<TExtra>
{
    private readonly Utf8JsonWriter _writer;
    private readonly IReadOnlyDictionary<string, TExtra> _extras;
    private readonly HashSet<string>? _declared;

    public HookFieldWriter(Utf8JsonWriter writer, IReadOnlyDictionary<string, TExtra> extras)
    {
        _writer = writer;
        _extras = extras;
        _declared = extras.Count > 0 ? [] : null;
        writer.WriteStartObject();
    }

    public void Required<T>(string key, T value, Action<Utf8JsonWriter, T> write) => Field(key, true, value, write);

    public void Optional<T>(string key, T? value, Action<Utf8JsonWriter, T> write)
        where T : class => Field(key, value is not null, value!, write);

    public void Optional<T>(string key, T? value, Action<Utf8JsonWriter, T> write)
        where T : struct => Field(key, value.HasValue, value.GetValueOrDefault(), write);

    public void IfSet<T>(string key, HookOptional<T> value, Action<Utf8JsonWriter, T> write) =>
        Field(key, value.IsSet, value.Value!, write);

    public void UnlessNull(string key, JsonElement? value) =>
        Field(key, value is { ValueKind: not JsonValueKind.Null }, value.GetValueOrDefault(), HookCodec.PutAny);

    /// <summary>Writes the extra properties and closes the object.</summary>
    public void End(Action<Utf8JsonWriter, TExtra> write)
    {
        if (_declared is not null)
        {
            foreach ((string key, TExtra value) in _extras)
            {
                if (!_declared.Contains(key))
                {
                    _writer.WritePropertyName(key);
                    write(_writer, value);
                }
            }
        }

        _writer.WriteEndObject();
    }

    private void Field<T>(string key, bool present, T value, Action<Utf8JsonWriter, T> write)
    {
        _declared?.Add(key);
        if (present)
        {
            _writer.WritePropertyName(key);
            write(_writer, value);
        }
    }
}
