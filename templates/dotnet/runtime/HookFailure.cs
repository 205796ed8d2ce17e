/// <summary>A request that did not decode, or a handler that failed.</summary>
public sealed class HookFailure
{
    internal HookFailure(string? hookType, Exception exception)
    {
        HookType = hookType;
        @Exception = exception;
    }

    /// <summary>The hook's wire name, if the request got as far as naming one.</summary>
    public string? HookType { get; }

    /// <summary>The cause: what the handler threw, or a <c>JsonException</c> that names the path.</summary>
    public Exception @Exception { get; }

    /// <summary>The hook and the cause, in a sentence.</summary>
    public string Message => HookType is null
        ? $"Invalid hook request: {Describe(cause => cause.Message)}"
        : $"The {HookType} hook failed: {Describe(cause => cause.Message)}";

    /// <summary>The <see cref="Message"/>, with the stack trace unless the JSON was at fault.</summary>
    public override string ToString() => @Exception is JsonException ? Message : $"{Message}\n{Describe(cause => cause.ToString())}";

    // The user's exception may compute its text, and fail at that. The reply must still go out.
    private string Describe(Func<Exception, string> describe)
    {
        try
        {
            return describe(@Exception);
        }
        catch (Exception)
        {
            return @Exception.GetType().ToString();
        }
    }
}
