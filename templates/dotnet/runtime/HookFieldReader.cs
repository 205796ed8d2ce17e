/// <summary>Hands out the properties of a JSON object, and knows which are left.</summary>
internal readonly struct HookFieldReader(HookValue json)
{
    private readonly List<string> _taken = new(8);

    public HookValue Required(string key) => Find(key) ?? throw json.Child(key, default).Error("missing required property");

    /// <summary>The property, unless it is absent or null.</summary>
    public HookValue? Optional(string key) => Find(key)?.OrNull();

    /// <summary>The property, for which null is a value, or unset if it is absent.</summary>
    public HookOptional<T> Optional<T>(string key, Func<HookValue, T> read) =>
        Find(key) is { } value ? new HookOptional<T>(read(value)) : default;

    /// <summary>The property, unless it is absent.</summary>
    public HookValue? Find(string key)
    {
        if (HookText.Find(json.Element, key) is not { } value)
        {
            return null;
        }

        _taken.Add(key);
        return json.Child(key, value);
    }

    /// <summary>The properties that nothing has asked for.</summary>
    public IReadOnlyDictionary<string, T> Rest<T>(Func<HookValue, T> read)
    {
        int left = -_taken.Count;
        foreach (JsonProperty _ in json.Element.EnumerateObject())
        {
            left++;
        }

        if (left == 0)
        {
            return ReadOnlyDictionary<string, T>.Empty;
        }

        var rest = new Dictionary<string, T>(left);
        foreach (JsonProperty property in json.Element.EnumerateObject())
        {
            string key = HookText.ReadName(property);
            if (!_taken.Contains(key))
            {
                rest[key] = read(json.Child(key, property.Value));
            }
        }

        return new ReadOnlyDictionary<string, T>(rest);
    }
}
