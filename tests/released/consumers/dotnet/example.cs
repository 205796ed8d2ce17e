// A host that guards tool calls, counts their failures in each session, and logs sent replies.
using System.Text;
using System.Text.Json;

using Copilot.Hooks;

var sent = new List<string>();
var hooks = new HookDispatcher(onFailure: failure => Console.Error.WriteLine(failure.Message));

hooks.OnPreToolUse((input, context, cancellationToken) =>
{
    long failures = context.State.ToolFailures.GetValueOrDefault(input.ToolName);
    PreToolUseOutput output = failures < 2
        ? new() { PermissionDecision = PermissionDecision.Allow }
        : new() { PermissionDecision = PermissionDecision.Deny, PermissionDecisionReason = $"{input.ToolName} keeps failing" };
    return new(output);
});

hooks.OnPostToolUseFailure(async (input, context, cancellationToken) =>
{
    SessionState state = context.UpdateState(state => state with
    {
        ToolFailures = new Dictionary<string, long>(state.ToolFailures)
        {
            [input.ToolName] = state.ToolFailures.GetValueOrDefault(input.ToolName) + 1,
        },
    });
    await Console.Out.WriteLineAsync($"{input.Timestamp:u} {input.Error}".AsMemory(), cancellationToken);
    return new PostToolUseFailureOutput { AdditionalContext = $"Failure {state.ToolFailures[input.ToolName]} of {input.ToolName}." };
});

hooks.OnResponseSent((input, context, cancellationToken) =>
{
    sent.Add($"{input.HookType} {input.ToolCallId}");
    return ValueTask.CompletedTask;
});

const string Call = """
    {"sessionId": "s1", "hookType": "preToolUse", "input": {
      "sessionId": "s1", "timestamp": 1784203878038.0, "cwd": "/project",
      "toolName": "view", "toolArgs": {"path": "missing.txt"}, "toolCallId": "call-1"}}
    """;
const string Failure = """
    {"sessionId": "s1", "hookType": "postToolUseFailure", "input": {
      "sessionId": "s1", "timestamp": 1784203878120, "cwd": "/project",
      "toolName": "view", "toolArgs": {"path": "missing.txt"}, "toolCallId": "call-1", "error": "No such file"}}
    """;

Expect("""{"output":{"permissionDecision":"allow"}}""", await AnswerAsync(Call));
Expect("""{"output":{"additionalContext":"Failure 1 of view."}}""", await AnswerAsync(Failure));
Expect("""{"output":{"additionalContext":"Failure 2 of view."}}""", await AnswerAsync(Failure));
Expect("""{"output":{"permissionDecision":"deny","permissionDecisionReason":"view keeps failing"}}""", await AnswerAsync(Call));
Expect("preToolUse call-1, postToolUseFailure call-1", string.Join(", ", sent.Take(2)));

// Closing the session frees its state, so the tool gets another chance.
hooks.CloseSession("s1");
Expect("""{"output":{"permissionDecision":"allow"}}""", await AnswerAsync(Call));

// A real host writes the reply to its JSON-RPC connection.
async Task<string?> AnswerAsync(string parameters)
{
    string? written = null;
    using JsonDocument request = JsonDocument.Parse(parameters);
    await hooks.RespondAsync(request.RootElement, reply =>
    {
        written = reply.Error?.Message ?? Encoding.UTF8.GetString(reply.Utf8Result.Span);
        return ValueTask.CompletedTask;
    });
    return written;
}

static void Expect(string expected, string? actual)
{
    if (actual != expected)
    {
        throw new InvalidOperationException($"Expected {expected}, got {actual}");
    }
}
