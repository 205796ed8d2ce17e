/// <summary>The params of a request that some handler may need.</summary>
internal sealed class HookRequest
{
    private readonly HookValue _parameters;
    private readonly HookSessions _sessions;
    private HookContext? _context;

    public HookRequest(JsonElement parameters, HookSessions sessions)
    {
        // Handlers may keep parts of the input long after the host has disposed its document.
        _parameters = new HookValue(parameters.Clone(), "");
        _sessions = sessions;
    }

    public HookValue Input
    {
        get
        {
            HookFieldReader fields = _parameters.AsFields();
            fields.Required("sessionId").AsString();
            return fields.Required("input");
        }
    }

    /// <summary>
    /// Looks the session up once. The first call must come before any waiting or callback, or it could
    /// bring back a session that was closed in between.
    /// </summary>
    public HookContext Open() => _context ??= _sessions.Open(TryCopy(_parameters, fields => fields.Optional("sessionId")?.AsString()));

    /// <summary>Reads a property from the envelope if it is there, else from the input.</summary>
    public T Copy<T>(string key, Func<HookFieldReader, T> read) => read(SourceOf(key).AsFields());

    /// <summary>Like <see cref="Copy"/>, but a property that does not decode is left out.</summary>
    public T? TryCopy<T>(string key, Func<HookFieldReader, T> read) => TryCopy(SourceOf(key), read);

    private static T? TryCopy<T>(HookValue source, Func<HookFieldReader, T> read)
    {
        try
        {
            return read(source.AsFields());
        }
        catch (JsonException)
        {
            return default;
        }
    }

    private HookValue SourceOf(string key)
    {
        HookFieldReader fields = _parameters.AsFields();
        return fields.Find(key) is null && fields.Find("input") is { Kind: JsonValueKind.Object } input ? input : _parameters;
    }
}
