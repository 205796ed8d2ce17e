/// <summary>The sessions that have state.</summary>
internal sealed class HookSessions
{
    private readonly ConcurrentDictionary<string, HookContext> _open = new();

    /// <summary>Finds or starts a session. A request that names none gets one that is not kept.</summary>
    public HookContext Open(string? id) => id is null ? new HookContext("") : _open.GetOrAdd(id, static key => new HookContext(key));

    public void Close(string id) => _open.TryRemove(id, out _);
}
