using System.Text.Json;
using System.Text.Json.Serialization;

namespace Acme;

public abstract record Payload
{
    public required string SessionId { get; init; }

    [JsonPropertyName("cwd")]
    public required string WorkingDirectory { get; init; }
}

internal static class Json
{
    public static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web);
}
