/// <summary>The sessions that have state.</summary>
internal sealed class HookSessions
{
    private readonly Dictionary<string, HookContext> _open = [];
    private Closing _lastClosing = new(null);

    /// <summary>
    /// Gives a way to reach the session later. It allocates no state until it is used, and does not
    /// bring back a session that was closed in between.
    /// </summary>
    public Func<HookContext> Reserve(string id)
    {
        lock (_open)
        {
            Closing since = _lastClosing;
            _open.TryGetValue(id, out HookContext? context);
            return () => context ??= Open(id, since);
        }
    }

    public void Close(string id)
    {
        lock (_open)
        {
            _open.Remove(id);
            var closing = new Closing(id);
            _lastClosing.Next = closing;
            _lastClosing = closing;
        }
    }

    private HookContext Open(string id, Closing since)
    {
        lock (_open)
        {
            for (Closing? closing = since.Next; closing is not null; closing = closing.Next)
            {
                if (closing.Id == id)
                {
                    return new HookContext(id);
                }
            }

            return _open.TryGetValue(id, out HookContext? context) ? context : _open[id] = new HookContext(id);
        }
    }

    // The links only point forward, so a closing is collected once no request predates it.
    private sealed class Closing(string? id)
    {
        public string? Id => id;

        public Closing? Next { get; set; }
    }
}
