/// <summary>A JSON object as a dictionary, which is only built if someone looks into it.</summary>
internal sealed class HookObjectView(JsonElement element) : IReadOnlyDictionary<string, JsonElement>
{
    private IReadOnlyDictionary<string, JsonElement>? _entries;

    public JsonElement Element => element;

    public int Count => Entries.Count;

    public IEnumerable<string> Keys => Entries.Keys;

    public IEnumerable<JsonElement> Values => Entries.Values;

    private IReadOnlyDictionary<string, JsonElement> Entries =>
        _entries ??= new HookValue(element, "$").AsMap(value => value.AsAny());

    public JsonElement this[string key] => Entries[key];

    public bool ContainsKey(string key) => Entries.ContainsKey(key);

    public bool TryGetValue(string key, out JsonElement value) => Entries.TryGetValue(key, out value);

    public IEnumerator<KeyValuePair<string, JsonElement>> GetEnumerator() => Entries.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
