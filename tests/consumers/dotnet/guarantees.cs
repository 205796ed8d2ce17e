// What the dispatcher promises about timing, threads, memory and failures.
using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;

using Copilot.Hooks;

namespace Guarantees;

internal static class Program
{
    private static async Task Main()
    {
        await ResponseSentWaitsForTheWriteAsync();
        await MarkingTwiceFiresOnceAsync();
        await ToolCallIdTiesInterleavedCallsAsync();
        await ConcurrentUpdatesStayInTheirSessionAsync();
        await ClosedSessionsStayClosedAsync();
        await AFailureCallbackCanCloseItsSessionAsync();
        await AWaitingRequestKeepsNoClosedSessionAsync();
        await AFailedUpdateChangesNothingAsync();
        await FailuresAreContainedAsync();
        await InputsOutliveTheirDocumentAsync();
        PayloadsWorkWithASerializerContext();
        IntegersAreExact();
        ADeclaredNameIsNeverAnExtra();
        await HalfASurrogatePairIsKeptAsync();
        ABlockedPoolDelaysNoTimeout();
    }

    private static async Task ResponseSentWaitsForTheWriteAsync()
    {
        var sent = new ConcurrentQueue<ResponseSentInput>();
        HookDispatcher hooks = Recording(sent);
        var writing = new TaskCompletionSource();
        var gate = new TaskCompletionSource();
        ValueTask responding = hooks.RespondAsync(Request("preToolUse"), async _ =>
        {
            writing.SetResult();
            await gate.Task;
        });
        await writing.Task;
        Check(sent.IsEmpty && !responding.IsCompleted);
        gate.SetResult();
        await responding;
        Check(sent.Count == 1);
    }

    private static async Task MarkingTwiceFiresOnceAsync()
    {
        var sent = new ConcurrentQueue<ResponseSentInput>();
        HookReply reply = await Recording(sent).DispatchAsync(Request("preToolUse"));
        Check(sent.IsEmpty);
        await Parallel.ForAsync(0, 8, (_, token) => reply.MarkSentAsync(token));
        Check(sent.Count == 1);
    }

    private static async Task ToolCallIdTiesInterleavedCallsAsync()
    {
        var events = new ConcurrentQueue<string>();
        var gate = new TaskCompletionSource();
        HookDispatcher hooks = new HookDispatcher()
            .OnPreToolUse(async (input, _, _) =>
            {
                await (input.ToolCallId == "slow" ? gate.Task : Task.CompletedTask);
                events.Enqueue($"pre {input.ToolCallId}");
                return null;
            })
            .OnPostToolUse((input, _, _) => Note<PostToolUseOutput>($"success {input.ToolCallId}"))
            .OnPostToolUseFailure((input, _, _) => Note<PostToolUseFailureOutput>($"failure {input.ToolCallId}"))
            .OnResponseSent(async (input, _, _) => await Note<object>($"sent {input.HookType} {input.ToolCallId}"));

        ValueTask slow = hooks.RespondAsync(Request("preToolUse", call: "slow"), Discard);
        await hooks.RespondAsync(Request("preToolUse", call: "fast"), Discard);
        HookReply failed = await hooks.DispatchAsync(Request("postToolUseFailure", call: "fast"));
        gate.SetResult();
        await slow;
        await hooks.RespondAsync(Request("postToolUse", call: "slow"), Discard);
        await failed.MarkSentAsync();
        string[] expected =
        [
            "pre fast",
            "sent preToolUse fast",
            "failure fast",
            "pre slow",
            "sent preToolUse slow",
            "success slow",
            "sent postToolUse slow",
            "sent postToolUseFailure fast",
        ];
        Check(events.SequenceEqual(expected));

        ValueTask<T?> Note<T>(string text)
        {
            events.Enqueue(text);
            return default;
        }
    }

    private static async Task ConcurrentUpdatesStayInTheirSessionAsync()
    {
        var seen = new ConcurrentDictionary<(string Session, long Count), string?>();
        HookDispatcher hooks = new HookDispatcher().OnPreToolUse(async (input, context, _) =>
        {
            await Task.Yield();
            SessionState state = context.UpdateState(state =>
            {
                Thread.Yield();
                return state with { ToolCalls = state.ToolCalls + 1, ActiveTaskId = state.ActiveTaskId ?? input.SessionId };
            });
            seen[(input.SessionId, state.ToolCalls)] = state.ActiveTaskId;
            return null;
        });
        await Task.WhenAll(Enumerable.Range(0, 10_000).Select(
            index => Task.Run(() => hooks.RespondAsync(Request("preToolUse", $"s{index / 100}"), Discard).AsTask())));
        Check(seen.Count == 10_000 && seen.Keys.DistinctBy(key => key.Session).Count() == 100);
        Check(seen.All(entry => entry.Key.Count <= 100 && entry.Value == entry.Key.Session));
    }

    private static async Task ClosedSessionsStayClosedAsync()
    {
        var gate = new TaskCompletionSource();
        var states = new List<WeakReference>();
        HookDispatcher hooks = new HookDispatcher()
            .OnPreToolUse(async (input, context, _) =>
            {
                await (input.ToolCallId == "slow" ? gate.Task : Task.CompletedTask);
                Count(context);
                return null;
            })
            .OnResponseSent((_, context, _) =>
            {
                Count(context);
                return default;
            });

        await hooks.RespondAsync(Request("preToolUse"), Discard);
        Check(IsAlive(states[^1]));
        hooks.CloseSession("s");
        Check(!IsAlive(states[^1]));

        ValueTask running = hooks.RespondAsync(Request("preToolUse", call: "slow"), Discard);
        HookReply unhandled = await hooks.DispatchAsync(Request("postToolUse", "other"));
        hooks.CloseSession("s");
        hooks.CloseSession("other");
        gate.SetResult();
        await running;
        await unhandled.MarkSentAsync();
        Check(states.Count == 5);

        // Nothing of that late work is left in either session.
        var counts = new List<long>();
        hooks.OnPreToolUse((_, context, _) =>
        {
            counts.Add(context.State.ToolCalls);
            return default;
        });
        await hooks.DispatchAsync(Request("preToolUse"));
        await hooks.DispatchAsync(Request("preToolUse", "other"));
        Check(counts.SequenceEqual([0, 0]));

        void Count(HookContext context) =>
            states.Add(new WeakReference(context.UpdateState(state => state with { ToolCalls = state.ToolCalls + 1 })));

        static bool IsAlive(WeakReference state)
        {
            GC.Collect();
            return state.IsAlive;
        }
    }

    private static async Task AFailureCallbackCanCloseItsSessionAsync()
    {
        var counts = new List<long>();
        HookDispatcher? hooks = null;
        hooks = new HookDispatcher(_ => hooks!.CloseSession("s"))
            .OnPreToolUse((_, _, _) => null)
            .OnResponseSent((_, context, _) => counts.Add(context.UpdateState(state => state with { ToolCalls = state.ToolCalls + 1 }).ToolCalls));
        using JsonDocument undecodable = JsonDocument.Parse(Request("preToolUse").GetRawText().Replace("toolArgs", "other", StringComparison.Ordinal));
        await hooks.RespondAsync(undecodable.RootElement, Discard);
        await hooks.RespondAsync(Request("preToolUse"), Discard);
        Check(counts.SequenceEqual([1, 1]));
    }

    private static async Task AWaitingRequestKeepsNoClosedSessionAsync()
    {
        HookDispatcher hooks = Recording(new());
        HookReply waiting = await hooks.DispatchAsync(Request("preToolUse"));
        WeakReference id = CloseOne();
        GC.Collect();
        Check(!id.IsAlive);
        await waiting.MarkSentAsync();

        WeakReference CloseOne()
        {
            string closed = Guid.NewGuid().ToString();
            hooks.CloseSession(closed);
            hooks.CloseSession("last");
            return new WeakReference(closed);
        }
    }

    private static async Task AFailedUpdateChangesNothingAsync()
    {
        var counts = new List<long>();
        HookDispatcher hooks = new HookDispatcher(_ => { }).OnPostToolUse((_, context, _) =>
        {
            counts.Add(context.State.ToolCalls);
            context.UpdateState(state => state with { ToolCalls = 7 });
            context.UpdateState(state => state with { ToolCalls = 8, ActiveTaskId = state.ToolFailures["absent"] > 0 ? "a" : "b" });
            return default;
        });
        await hooks.DispatchAsync(Request("postToolUse"));
        HookReply reply = await hooks.DispatchAsync(Request("postToolUse"));
        Check(reply.Error?.Code == HookReplyError.InternalError && counts.SequenceEqual([0, 7]));

        hooks.OnPostToolUse((_, context, _) =>
        {
            counts.Add(context.State.ToolCalls);
            context.UpdateState(_ => context.UpdateState(state => state with { ToolCalls = 9 }));
            return default;
        });
        await hooks.DispatchAsync(Request("postToolUse"));
        reply = await hooks.DispatchAsync(Request("postToolUse"));
        Check(reply.Error?.Code == HookReplyError.InternalError && counts[^1] == 7);
    }

    private static async Task FailuresAreContainedAsync()
    {
        int reported = 0;
        var hooks = new HookDispatcher(failure =>
        {
            reported++;
            throw new InvalidOperationException("The callback is broken too.");
        });

        hooks.OnPreToolUse((_, _, _) => throw new InvalidOperationException("broken"));
        Check(Decision(await hooks.DispatchAsync(Request("preToolUse"))) == "deny");

        hooks.OnPreToolUse((_, _, token) => ValueTask.FromCanceled<PreToolUseOutput?>(token));
        string? written = null;
        await hooks.RespondAsync(Request("preToolUse"), async reply => written = await Task.FromResult(Decision(reply)), new(canceled: true));
        Check(written == "deny");

        // The canonical schema has no double to hold NaN. These are its other values that JSON lacks.
        hooks.OnPreToolUse((_, _, _) => new(new PreToolUseOutput { PermissionDecision = default(PermissionDecision) }));
        Check(Decision(await hooks.DispatchAsync(Request("preToolUse"))) == "deny");
        hooks.OnPreToolUse((_, _, _) => new(new PreToolUseOutput { ModifiedArgs = default(JsonElement) }), onError: null);
        Check((await hooks.DispatchAsync(Request("preToolUse"))).Error?.Code == HookReplyError.InternalError);

        hooks.OnPreToolUse((input, _, _) => new(new PreToolUseOutput { ModifiedArgs = input.ToolArgs, PermissionDecision = PermissionDecision.Ask }));
        Check(Decision(await hooks.DispatchAsync(Request("preToolUse", args: Nested(100)))) == "ask");
        Check(Decision(await hooks.DispatchAsync(Request("preToolUse", args: Nested(10_000)))) == "deny");

        hooks.OnResponseSent((_, _, _) => throw new InvalidOperationException("broken"));
        await hooks.RespondAsync(Request("unknown"), Discard);
        Check((await hooks.DispatchAsync(default)).Error?.Code == HookReplyError.InvalidParams);
        Check(reported == 7);

        static string Nested(int depth) => new string('[', depth) + new string(']', depth);

        static string? Decision(HookReply reply) => reply.GetResult().GetProperty("output").GetProperty("permissionDecision").GetString();
    }

    private static async Task InputsOutliveTheirDocumentAsync()
    {
        var gate = new TaskCompletionSource();
        HookDispatcher hooks = new HookDispatcher().OnPreToolUse(async (input, _, _) =>
        {
            await gate.Task;
            return new PreToolUseOutput { ModifiedArgs = input.ToolArgs };
        });
        ValueTask<HookReply> reply;
        using (JsonDocument document = JsonDocument.Parse(Request("preToolUse", args: "[18446744073709551615]").GetRawText()))
        {
            reply = hooks.DispatchAsync(document.RootElement);
        }

        gate.SetResult();
        Check((await reply).GetResult().GetRawText() == """{"output":{"modifiedArgs":[18446744073709551615]}}""");
    }

    private static void PayloadsWorkWithASerializerContext()
    {
        const string Json = """[{"metaToUse":null},{},{"metaToUse":{"a":1},"later":true}]""";
        PreMcpToolCallOutput[] outputs = JsonSerializer.Deserialize(Json, HostContext.Default.PreMcpToolCallOutputArray)!;
        Check(!JsonSerializer.IsReflectionEnabledByDefault);
        Check(outputs[0] == new PreMcpToolCallOutput { MetaToUse = null } && !outputs[1].MetaToUse.IsSet);
        Check(outputs[2].MetaToUse.Value!["a"].GetInt32() == 1);
        Check(JsonSerializer.Serialize(outputs, HostContext.Default.PreMcpToolCallOutputArray) == Json);
        Check(JsonSerializer.Serialize(new ReportedError.Message("text"), HostContext.Default.Message) == "\"text\"");
    }

    private static void IntegersAreExact()
    {
        Check(Read("1e3") == 1000 && Read("-0.0") == 0 && Read("9223372036854775807.0") == long.MaxValue);
        Check(Read("9223372036854775808") is null && Read("1e-40") is null && Read("1e400") is null);
        Check(Read("1.5") is null && Read("1.000000000000000000000000000000000001") is null);

        static long? Read(string number)
        {
            try
            {
                return ErrorOccurredOutput.FromJson($$"""{"retryCount": {{number}}}""").RetryCount;
            }
            catch (JsonException)
            {
                return null;
            }
        }
    }

    private static void ADeclaredNameIsNeverAnExtra()
    {
        var extras = new Dictionary<string, JsonElement> { ["additionalContext"] = Request("any") };
        Check(new PreToolUseOutput { AdditionalProperties = extras }.ToJson() == "{}");
    }

    private static async Task HalfASurrogatePairIsKeptAsync()
    {
        HookDispatcher hooks = new HookDispatcher().OnPreToolUse((input, _, _) =>
            new(new PreToolUseOutput { AdditionalContext = input.ToolCallId, ModifiedArgs = input.ToolArgs }));
        HookReply reply = await hooks.DispatchAsync(
            Request("preToolUse", call: """\b\/\\u\"\ud83d""", args: """{"a": ["\ude00", "\ud83d\ude00", 1.0]}"""));
        Check(Encoding.UTF8.GetString(reply.Utf8Result.Span)
            == """{"output":{"additionalContext":"\u0008/\u005Cu\u0022\uD83D","modifiedArgs":{"a":["\ude00","\ud83d\ude00",1.0]}}}""");
        Check(reply.GetResult().GetProperty("output").GetProperty("modifiedArgs").GetRawText() == """{"a":["\uFFFD","\uD83D\uDE00",1.0]}""");

        PreToolUseOutput output = PreToolUseOutput.FromJson("""{"permissionDecision": "deny", "\ud83d\" is half of a pair": 1}""");
        Check(output.PermissionDecision == PermissionDecision.Deny && output.AdditionalProperties.ContainsKey("\ud83d\" is half of a pair"));
        Check(output.ToJson() == """{"permissionDecision":"deny","\uFFFD\u0022 is half of a pair":1}""");
    }

    // Each handler keeps a thread of the pool, which has none to spare.
    private static void ABlockedPoolDelaysNoTimeout()
    {
        ThreadPool.GetMinThreads(out int workers, out int ports);
        Check(ThreadPool.SetMaxThreads(workers, Math.Max(workers, ports)));
        var gate = new TaskCompletionSource();
        HookDispatcher hooks = new HookDispatcher(_ => { })
            .OnPreToolUse(async (_, _, _) =>
            {
                await Task.Yield();
                gate.Task.Wait(CancellationToken.None);
                return new PreToolUseOutput { PermissionDecision = PermissionDecision.Allow };
            })
            .SetPreToolUseTimeout(TimeSpan.FromMilliseconds(200));
        Task<HookReply>[] replies = [.. Enumerable.Range(0, workers + 2).Select(_ => hooks.DispatchAsync(Request("preToolUse")).AsTask())];
        Check(Task.WaitAll(replies, TimeSpan.FromSeconds(30)));
        gate.SetResult();
        Check(replies.All(reply => reply.Result.GetResult().GetProperty("output").GetProperty("permissionDecision").GetString() == "deny"));
    }

    private static HookDispatcher Recording(ConcurrentQueue<ResponseSentInput> sent) => new HookDispatcher()
        .OnPreToolUse((_, _, _) => default)
        .OnResponseSent((input, _, _) =>
        {
            sent.Enqueue(input);
            return default;
        });

    private static JsonElement Request(string hook, string session = "s", string call = "c", string args = "{}")
    {
        string text = $$"""
            {"sessionId": "{{session}}", "hookType": "{{hook}}", "input": {
              "sessionId": "{{session}}", "timestamp": 1, "cwd": "/", "toolName": "view", "toolArgs": {{args}}, "toolCallId": "{{call}}",
              "toolResult": {"textResultForLlm": "", "resultType": "success"}, "error": "failed"} }
            """;
        using JsonDocument document = JsonDocument.Parse(text, new JsonDocumentOptions { MaxDepth = int.MaxValue });
        return document.RootElement.Clone();
    }

    private static ValueTask Discard(HookReply reply) => default;

    private static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"Not true: {claim}");
        }
    }
}

[JsonSerializable(typeof(PreMcpToolCallOutput[]))]
[JsonSerializable(typeof(ReportedError.Message))]
internal sealed partial class HostContext : JsonSerializerContext;
