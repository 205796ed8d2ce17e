/// <summary>Makes one output of the outputs of several handlers.</summary>
/// <remarks>
/// A rule is for one place in an output, and by default the first value wins. <c>strongest</c> lists
/// values, or the values of a union's <c>tag</c>, the strongest first. <c>join</c> is the separator
/// between texts. <c>nested</c> names the type by whose rules objects are combined property by
/// property. With <c>follows</c>, only the outputs that gave the winning value of that sibling count.
/// </remarks>
internal static class HookCombiner
{
    private static readonly JsonElement s_table = HookCodec.Parse(Encoding.UTF8.GetBytes(HookRules.Text));

    public static void Write(Utf8JsonWriter writer, string hookType, List<JsonElement> outputs) =>
        Merge(writer, Member(Member(s_table, "hooks"), hookType), outputs);

    private static void Merge(Utf8JsonWriter writer, JsonElement? rule, List<JsonElement> values)
    {
        List<JsonElement> texts = values.FindAll(value => value.ValueKind == JsonValueKind.String);
        List<JsonElement> objects = values.FindAll(value => value.ValueKind == JsonValueKind.Object);
        if (Setting(rule, "join") is { } separator && texts.Count > 0)
        {
            HookText.Write(writer, string.Join(separator, texts.ConvertAll(HookText.Read)));
        }
        else if (Setting(rule, "nested") is { } type && objects.Count > 0)
        {
            MergeObjects(writer, Member(Member(s_table, "objects"), type), objects);
        }
        else
        {
            HookText.Write(writer, Strongest(rule, values) ?? values[0]);
        }
    }

    private static void MergeObjects(Utf8JsonWriter writer, JsonElement? rules, List<JsonElement> objects)
    {
        HashSet<string> seen = [];
        writer.WriteStartObject();
        foreach (JsonElement json in objects)
        {
            foreach (JsonProperty property in json.EnumerateObject())
            {
                string key = HookText.ReadName(property);
                if (seen.Add(key) && ValuesOf(Sources(rules, key, objects), key) is { Count: > 0 } values)
                {
                    writer.WritePropertyName(key);
                    Merge(writer, Member(rules, key), values);
                }
            }
        }

        writer.WriteEndObject();
    }

    /// <summary>The objects that the property <paramref name="key"/> may come from.</summary>
    private static List<JsonElement> Sources(JsonElement? rules, string key, List<JsonElement> objects)
    {
        if (Setting(Member(rules, key), "follows") is not { } leader)
        {
            return objects;
        }

        JsonElement? rule = Member(rules, leader);
        List<JsonElement> pool = Sources(rules, leader, objects);
        string? winner = Label(rule, Strongest(rule, ValuesOf(pool, leader)));
        return pool.FindAll(json => Label(rule, Member(json, leader)) == winner);
    }

    private static List<JsonElement> ValuesOf(List<JsonElement> objects, string key) =>
        objects.ConvertAll(json => Member(json, key) ?? default).FindAll(value => value.ValueKind != JsonValueKind.Undefined);

    /// <summary>The first of the strongest values. One that is not listed is weakest, and null never wins.</summary>
    private static JsonElement? Strongest(JsonElement? rule, List<JsonElement> values)
    {
        if (Member(rule, "strongest") is not { } order)
        {
            return null;
        }

        List<string?> labels = values.ConvertAll(value => Label(rule, value));
        foreach (JsonElement listed in order.EnumerateArray())
        {
            if (labels.IndexOf(HookText.Read(listed)) is >= 0 and int found)
            {
                return values[found];
            }
        }

        return labels.FindIndex(label => label is not null) is >= 0 and int first ? values[first] : null;
    }

    private static string? Label(JsonElement? rule, JsonElement? value) =>
        (Setting(rule, "tag") is { } tag ? Member(value, tag) : value) switch
        {
            { ValueKind: JsonValueKind.String } text => HookText.Read(text),
            { ValueKind: JsonValueKind.True or JsonValueKind.False or JsonValueKind.Number } scalar => scalar.GetRawText(),
            _ => null,
        };

    private static string? Setting(JsonElement? rule, string key) => Member(rule, key) is { } text ? HookText.Read(text) : null;

    private static JsonElement? Member(JsonElement? json, string key) =>
        json is { ValueKind: JsonValueKind.Object } found ? HookText.Find(found, key) : null;
}
