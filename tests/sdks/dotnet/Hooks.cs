using System.Text.Json;
using System.Text.Json.Serialization;

namespace Acme;

// cut afterCall input
public sealed record AfterCallArgs : Payload
{
    public required string ToolName { get; init; } // cut afterCall toolName
    public string? CallId { get; init; } // cut afterCall callId
}
// end cut

// cut afterCall output
public sealed record AfterCallResponse(
    string? ExtraContext, // cut afterCall extraContext
    bool? HideOutput);
// end cut

public sealed record AfterCallFailureArgs(string ErrorText) : Payload;
public sealed record AfterCallFailureResponse(int? RetryCount);
public sealed record PreHttpSendArgs([property: JsonPropertyName("targetUrl")] Uri Target) : Payload;
public sealed record PreHttpSendResponse(bool? AllowSend); // cut preHttpSend output

public sealed record SessionEndArgs : Payload
{
    [JsonPropertyName("exit_reason")] // cut sessionEnd exit_reason
    public required string ExitReason { get; init; }
}

public delegate AfterCallResponse AfterCallHandler(AfterCallArgs args); // cut afterCall handler
public delegate AfterCallFailureResponse AfterCallFailureHandler(AfterCallFailureArgs args);
public delegate PreHttpSendResponse PreHttpSendHandler(PreHttpSendArgs args);
public delegate object? SessionEndHandler(SessionEndArgs args);

public sealed class Hooks
{
    public event AfterCallHandler? OnAfterCall; // cut afterCall registration
    public event AfterCallFailureHandler? OnAfterCallFailure;
    public event PreHttpSendHandler? OnPreHttpSend;
    public event SessionEndHandler? OnSessionEnd;

    internal bool HasHooks =>
        OnSessionEnd is not null
        || OnAfterCall is not null // cut afterCall activation
        || OnAfterCallFailure is not null
        || OnPreHttpSend is not null;

    internal object? Invoke(string name, JsonElement input) => name switch
    {
        "afterCall" => OnAfterCall?.Invoke(Read<AfterCallArgs>(input)), // cut afterCall dispatch
        "afterCallFailure" => OnAfterCallFailure?.Invoke(Read<AfterCallFailureArgs>(input)),
        "preHttpSend" => OnPreHttpSend?.Invoke(Read<PreHttpSendArgs>(input)),
        "sessionEnd" => OnSessionEnd?.Invoke(Read<SessionEndArgs>(input)),
        _ => null,
    };

    private static T Read<T>(JsonElement input) => input.Deserialize<T>(Json.Options)!;
}
