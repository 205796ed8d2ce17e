// Joins a guard with a logger, limits its time, rewrites a tool's arguments and tests a handler.
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;

using Copilot.Hooks;

const string Deny = """{"output":{"permissionDecision":"deny"}}""";
const string Failed = """{"output":{"permissionDecision":"deny","permissionDecisionReason":"The preToolUse hook failed."}}""";

// A test calls a handler.
var testContext = new HookContext("test");
Expect("test", testContext.SessionId);
Expect("""{"modifiedArgs":{"command":"nice ls","description":"kept"}}""", Guard(PreToolUseInput.FromJson(Event("ls")), testContext, default).ToJson());

// A property that the schema declares as a map is read as an object.
IReadOnlyDictionary<string, JsonElement> map = PreToolUseInput.FromJson(Event("ls")).ToolArgs.ToPropertyMap();
Expect("ls", map.ToObjectElement().ReadAs(Json.Default.BashArgs).Command);

// A logger does not undo a guard. Without a timeout, one that hangs would hold back the deny.
var logged = new List<string>();
HookDispatcher audit = new HookDispatcher()
    .OnPreToolUse(
        (input, context, cancellationToken) =>
        {
            logged.Add(input.ToolName);
            return null;
        },
        onError: null)
    .SetPreToolUseTimeout(TimeSpan.FromSeconds(5))
    .OnResponseSent((input, context, cancellationToken) => logged.Add("sent"));
Expect(Deny, await ResultAsync(new HookDispatcher().OnPreToolUse(Guard).Include(audit), "rm -rf /"));
Expect("bash sent", string.Join(' ', logged));

// A handler that blocks is canceled, and denies.
var canceled = new TaskCompletionSource();
HookDispatcher hanging = new HookDispatcher(_ => { })
    .SetPreToolUseTimeout(TimeSpan.FromMilliseconds(20))
    .OnPreToolUse((input, context, cancellationToken) =>
    {
        cancellationToken.Register(canceled.SetResult);
        Thread.Sleep(Timeout.Infinite);
        return null;
    });
Expect(Failed, await ResultAsync(hanging, "ls"));
await canceled.Task.WaitAsync(TimeSpan.FromMinutes(1));

// A set hands its timeout down, but lifts none.
HookDispatcher slow = new HookDispatcher().OnPreToolUse(async (_, _, token) =>
{
    await Task.Delay(1000, token);
    return null;
});
HookDispatcher limited = new HookDispatcher(_ => { })
    .Include(new HookDispatcher().Include(slow).SetPreToolUseTimeout(null))
    .SetPreToolUseTimeout(TimeSpan.FromMilliseconds(1));
Expect(Failed, await ResultAsync(limited, "ls"));
slow.SetPreToolUseTimeout(Timeout.InfiniteTimeSpan);
Expect("{}", await ResultAsync(limited, "ls"));

// Every form of handler compiles, and each replaces the one before.
var deny = new PreToolUseOutput { PermissionDecision = PermissionDecision.Deny };
HookDispatcher forms = new HookDispatcher()
    .OnPreToolUse((_, _, _) => default)
    .OnPreToolUse((_, _, _) => new(deny))
    .OnPreToolUse((_, _, _) => throw new InvalidOperationException())
    .OnPreToolUse(async (input, context, token) => await GuardAsync(input, context, token))
    .OnPreToolUse((_, _, _) => null)
    .OnPreToolUse((input, _, _) => input.ToolName == "bash" ? deny : null, deny)
    .OnPreToolUse((_, _, _) => Task.FromResult(deny), onError: null)
    .OnPreToolUse(GuardAsync)
    .OnSubagentStart((_, _, _) => default)
    .OnSubagentStart(async (_, _, token) => await Task.Delay(1, token))
    .OnSubagentStart((_, _, _) => { })
    .OnSubagentStart((_, _, token) => Task.Delay(1, token));
Expect(Deny, await ResultAsync(forms, "rm -rf /"));

// A Task is awaited, also where the hook has no output.
await ResultAsync(new HookDispatcher(failure => logged.Add(failure.Message)).OnResponseSent((_, _, _) => Task.FromException(new IOException("late"))), "ls");
Expect("The responseSent hook failed: late", logged[^1]);

// A failure that cannot be logged is still answered.
TextWriter stderr = Console.Error;
Console.SetError(new StreamWriter(new MemoryStream([])) { AutoFlush = true });
Expect(Failed, await ResultAsync(new HookDispatcher().OnPreToolUse((_, _, _) => Task.FromException<PreToolUseOutput?>(new IOException("broken"))), "ls"));
Console.SetError(stderr);

// Where reflection is on, ReadAs<BashArgs>() and Overlay(changed) need no second argument.
static PreToolUseOutput Guard(PreToolUseInput input, HookContext context, CancellationToken cancellationToken)
{
    BashArgs args = input.ToolArgs.ReadAs(Json.Default.BashArgs);
    return args.Command.StartsWith("rm ", StringComparison.Ordinal)
        ? new() { PermissionDecision = PermissionDecision.Deny }
        : new() { ModifiedArgs = input.ToolArgs.Overlay(new($"nice {args.Command}", null), Json.Default.BashArgs) };
}

static async Task<PreToolUseOutput?> GuardAsync(PreToolUseInput input, HookContext context, CancellationToken cancellationToken)
{
    await Task.Yield();
    return Guard(input, context, cancellationToken);
}

static string Event(string command) => $$"""
    {"sessionId": "s", "timestamp": 0, "cwd": "/", "toolName": "bash",
      "toolArgs": {"command": "{{command}}", "shell": "sh", "description": "kept"} }
    """;

static async Task<string> ResultAsync(HookDispatcher hooks, string command)
{
    using JsonDocument request = JsonDocument.Parse($$"""{"sessionId": "s", "hookType": "preToolUse", "input": {{Event(command)}} }""");
    HookReply reply = await hooks.DispatchAsync(request.RootElement);
    await reply.MarkSentAsync();
    return Encoding.UTF8.GetString(reply.Utf8Result.Span);
}

static void Expect(string expected, string actual)
{
    if (actual != expected)
    {
        throw new InvalidOperationException($"Expected {expected}, got {actual}");
    }
}

internal sealed record BashArgs(string Command, string? Shell);

[JsonSerializable(typeof(BashArgs))]
[JsonSourceGenerationOptions(PropertyNamingPolicy = JsonKnownNamingPolicy.CamelCase)]
internal sealed partial class Json : JsonSerializerContext;
