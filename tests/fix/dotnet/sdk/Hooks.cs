using System;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Acme;

/// <summary>What every input has.</summary>
public abstract class Common
{
    [JsonPropertyName("sessionId")]
    public required string SessionId { get; init; }
    [JsonPropertyName("cwd")]
    public required string WorkingDirectory { get; init; }
}

/// <summary>Input of the afterCall hook.</summary>
public sealed class AfterCallInput : Common
{
    [JsonPropertyName("toolName")]
    public required string ToolName { get; init; }
    [JsonPropertyName("callId")]
    public string? CallId { get; init; }
}

/// <summary>Output of the afterCall hook.</summary>
public sealed class AfterCallOutput
{
    [JsonPropertyName("extraContext")]
    public string? ExtraContext { get; init; }
    [JsonPropertyName("hideOutput")]
    public bool? HideOutput { get; init; }
}

/// <summary>Input of the afterCallFailure hook.</summary>
public sealed class AfterCallFailureInput : Common
{
    [JsonPropertyName("errorText")]
    public required string ErrorText { get; init; }
}

/// <summary>Output of the afterCallFailure hook.</summary>
public sealed class AfterCallFailureOutput
{
    [JsonPropertyName("retryCount")]
    public long? RetryCount { get; init; }
}

/// <summary>Input of the preHttpSend hook.</summary>
public sealed class PreHttpSendInput : Common
{
    [JsonPropertyName("targetUrl")]
    public required string TargetUrl { get; init; }
}

/// <summary>Output of the preHttpSend hook.</summary>
public sealed class PreHttpSendOutput
{
    [JsonPropertyName("allowSend")]
    public bool? AllowSend { get; init; }
}

/// <summary>Input of the sessionEnd hook.</summary>
public sealed class SessionEndInput : Common
{
    [JsonPropertyName("exit_reason")]
    public required string ExitReason { get; init; }
}

/// <summary>Input of the sessionStart hook.</summary>
public sealed class SessionStartInput : Common
{
}

public sealed class Hooks
{
    public Func<AfterCallInput, AfterCallOutput?>? OnAfterCall { get; set; }
    public Func<AfterCallFailureInput, AfterCallFailureOutput?>? OnAfterCallFailure { get; set; }
    public Func<PreHttpSendInput, PreHttpSendOutput?>? OnPreHttpSend { get; set; }
    public Func<SessionEndInput, object?>? OnSessionEnd { get; set; }
    public Func<SessionStartInput, object?>? OnSessionStart { get; set; }

    public object? Invoke(string name, string input) => name switch
    {
        "afterCall" => OnAfterCall?.Invoke(JsonSerializer.Deserialize<AfterCallInput>(input)!),
        "afterCallFailure" => OnAfterCallFailure?.Invoke(JsonSerializer.Deserialize<AfterCallFailureInput>(input)!),
        "preHttpSend" => OnPreHttpSend?.Invoke(JsonSerializer.Deserialize<PreHttpSendInput>(input)!),
        "sessionEnd" => OnSessionEnd?.Invoke(JsonSerializer.Deserialize<SessionEndInput>(input)!),
        "sessionStart" => OnSessionStart?.Invoke(JsonSerializer.Deserialize<SessionStartInput>(input)!),
        _ => null,
    };
}
