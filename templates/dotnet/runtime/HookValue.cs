/// <summary>A JSON value that is being decoded, and the path that leads to it.</summary>
internal sealed class HookValue
{
    private const long FirstInstant = -62_135_596_800_000;
    private const long LastInstant = 253_402_300_799_999;

    private readonly HookValue? _parent;
    private readonly string? _key;
    private readonly int _index;
    private readonly int _depth;
    private Dictionary<(Type, string), object?>? _unions;

    /// <summary>Starts at <paramref name="element"/>, which must outlive what is decoded from it.</summary>
    public HookValue(JsonElement element, string name)
    {
        Element = element;
        _key = name;
    }

    private HookValue(JsonElement element, HookValue parent, string? key, int index)
    {
        Element = element;
        _parent = parent;
        _key = key;
        _index = index;
        _depth = parent._depth + 1;
        if (_depth > HookCodec.MaxDepth)
        {
            throw Error($"nested more than {HookCodec.MaxDepth} deep");
        }
    }

    public JsonElement Element { get; }

    public JsonValueKind Kind => Element.ValueKind;

    private HookValue Root => _parent?.Root ?? this;

    public HookValue Child(string key, JsonElement element) => new(element, this, key, 0);

    public HookValue? OrNull() => Kind == JsonValueKind.Null ? null : this;

    public T As<T>(Func<HookValue, T> read) => read(this);

    public JsonElement AsAny() => Element;

    public JsonElement AsAnyButNull() => Kind != JsonValueKind.Null ? Element : throw Mismatch("a non-null value");

    public object? AsNull() => Kind == JsonValueKind.Null ? null : throw Mismatch("null");

    public bool AsBoolean() => Kind switch
    {
        JsonValueKind.True => true,
        JsonValueKind.False => false,
        _ => throw Mismatch("boolean"),
    };

    public long AsInteger() => TryGetInteger(Expect(JsonValueKind.Number, "integer"), out long value)
        ? value
        : throw Error("expected integer, got a number with a fraction or beyond 64 bits");

    public double AsNumber() => Expect(JsonValueKind.Number, "number").TryGetDouble(out double value) && double.IsFinite(value)
        ? value
        : throw Error("number out of range");

    public DateTimeOffset AsInstant() =>
        Expect(JsonValueKind.Number, "number").TryGetDecimal(out decimal millis) && millis is >= FirstInstant and < LastInstant + 1
            ? DateTimeOffset.FromUnixTimeMilliseconds((long)decimal.Floor(millis))
            : throw Error("instant outside the years 1 to 9999");

    public string AsString()
    {
        try
        {
            return HookText.Read(Expect(JsonValueKind.String, "string"));
        }
        catch (InvalidOperationException)
        {
            throw Error("string is not valid UTF-8");
        }
    }

    public IReadOnlyList<T> AsList<T>(Func<HookValue, T> read)
    {
        var items = new T[Expect(JsonValueKind.Array, "array").GetArrayLength()];
        int index = 0;
        foreach (JsonElement item in Element.EnumerateArray())
        {
            items[index] = read(new HookValue(item, this, null, index));
            index++;
        }

        return items.AsReadOnly();
    }

    public IReadOnlyDictionary<string, T> AsMap<T>(Func<HookValue, T> read) => AsFields().Rest(read);

    public IReadOnlyDictionary<string, JsonElement> AsAnyMap() => new HookObjectView(Expect(JsonValueKind.Object, "object"));

    public HookFieldReader AsFields()
    {
        Expect(JsonValueKind.Object, "object");
        return new HookFieldReader(this);
    }

    /// <summary>Whether this object's property holds another string than <paramref name="constant"/>.</summary>
    public bool Contradicts(string key, string constant) =>
        HookText.Find(Element, key) is { ValueKind: JsonValueKind.String } found && Child(key, found).AsString() != constant;

    public bool Contradicts(string key, bool constant) =>
        HookText.Find(Element, key)?.ValueKind == (constant ? JsonValueKind.False : JsonValueKind.True);

    public bool Contradicts(string key, long constant) =>
        HookText.Find(Element, key) is { ValueKind: JsonValueKind.Number } found
            && !(TryGetInteger(found, out long value) && value == constant);

    /// <summary>
    /// The first variant that decodes, else the error of the first. Variants that are
    /// <see langword="null"/> have been ruled out; if all are, so is the result.
    /// </summary>
    public T? FirstOf<T>(params Func<T>?[] variants)
        where T : class
    {
        // Variants may share a recursive property, which must not be decoded again for each of them.
        Dictionary<(Type, string), object?> outcomes = Root._unions ??= [];
        (Type, string) place = (typeof(T), AppendPath(new StringBuilder(), unambiguous: true).ToString());
        if (!outcomes.TryGetValue(place, out object? outcome))
        {
            foreach (Func<T>? variant in variants)
            {
                try
                {
                    if (variant is not null)
                    {
                        outcome = variant();
                        break;
                    }
                }
                catch (JsonException error)
                {
                    outcome ??= error.Message;
                }
            }

            outcomes[place] = outcome;
        }

        return outcome is string message ? throw new JsonException(message) : (T?)outcome;
    }

    public JsonException Error(string problem) =>
        new(AppendPath(new StringBuilder(), unambiguous: false).Append(": ").Append(problem).ToString());

    public JsonException Mismatch(string expected)
    {
        string actual = Kind switch
        {
            JsonValueKind.Object => "object",
            JsonValueKind.Array => "array",
            JsonValueKind.String => "string",
            JsonValueKind.Number => "number",
            JsonValueKind.True or JsonValueKind.False => "boolean",
            JsonValueKind.Null => "null",
            _ => "nothing",
        };
        return Error($"expected {expected}, got {actual}");
    }

    // TryGetInt64 alone refuses 1.0 and 1e3.
    private static bool TryGetInteger(JsonElement number, out long value) =>
        number.TryGetInt64(out value) || long.TryParse(number.GetRawText(), NumberStyles.Float, CultureInfo.InvariantCulture, out value);

    private JsonElement Expect(JsonValueKind kind, string expected) => Kind == kind ? Element : throw Mismatch(expected);

    private StringBuilder AppendPath(StringBuilder path, bool unambiguous)
    {
        _parent?.AppendPath(path, unambiguous);
        if (_key is null)
        {
            return path.Append('[').Append(_index).Append(']');
        }

        if (path.Length > 0)
        {
            path.Append('.');
        }

        return unambiguous ? path.Append(_key.Length).Append(':').Append(_key) : path.Append(_key);
    }
}
