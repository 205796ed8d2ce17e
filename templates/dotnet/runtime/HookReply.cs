/// <summary>The answer to one request: a JSON-RPC result or error, without its envelope.</summary>
public sealed class HookReply
{
    private Func<CancellationToken, ValueTask>? _onSent;

    internal HookReply(ReadOnlyMemory<byte> result, Func<CancellationToken, ValueTask>? onSent)
    {
        Utf8Result = result;
        _onSent = onSent;
    }

    internal HookReply(int code, string message) => Error = new HookReplyError(code, message);

    /// <summary>The error to send, or <see langword="null"/> if the reply is a result.</summary>
    public HookReplyError? Error { get; }

    /// <summary>The result as UTF-8 JSON. It is empty if the reply is an error.</summary>
    public ReadOnlyMemory<byte> Utf8Result { get; }

    /// <summary>Parses the result, for an RPC library that serializes what a method returns.</summary>
    /// <remarks>Half of a surrogate pair becomes U+FFFD, because System.Text.Json could not serialize it.</remarks>
    /// <returns>The result, which needs no disposing.</returns>
    /// <exception cref="global::System.InvalidOperationException">The reply is an error.</exception>
    public JsonElement GetResult() => Error is null
        ? HookText.Mend(HookCodec.Parse(Utf8Result))
        : throw new InvalidOperationException($"The reply is an error: {Error.Message}");

    /// <summary>
    /// Says that the reply has been written, which fires the hooks that wait for that. It does
    /// nothing for an error, or when called again.
    /// </summary>
    /// <param name="cancellationToken">Passed to the handlers.</param>
    /// <returns>A task that completes when the handlers have run. It never fails.</returns>
    public ValueTask MarkSentAsync(CancellationToken cancellationToken = default) =>
        Interlocked.Exchange(ref _onSent, null)?.Invoke(cancellationToken) ?? default;
}

/// <summary>A JSON-RPC error.</summary>
public sealed class HookReplyError
{
    /// <summary>The code of a request that does not decode.</summary>
    public const int InvalidParams = -32602;

    /// <summary>The code of a handler that failed.</summary>
    public const int InternalError = -32603;

    internal HookReplyError(int code, string message)
    {
        Code = code;
        Message = message;
    }

    /// <summary><see cref="InvalidParams"/> or <see cref="InternalError"/>.</summary>
    public int Code { get; }

    /// <summary>What went wrong.</summary>
    public string Message { get; }
}
