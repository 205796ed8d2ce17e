// Times a typed dispatch against an untyped parse and print, for the params in each file.
using System.Diagnostics;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

using Copilot.Hooks;

HookDispatcher hooks = new HookDispatcher()
    .OnPostToolUse((input, _, _) => new(new PostToolUseOutput { ModifiedResult = input.ToolResult }));

// The JIT optimizes in the background, in several steps.
await CompareAsync(args[0], rounds: 200);

foreach (string path in args)
{
    (long typed, long untyped) = await CompareAsync(path, rounds: 100);
    Console.WriteLine($$"""{"typed": {{typed}}, "untyped": {{untyped}}}""");
}

async Task<(long Typed, long Untyped)> CompareAsync(string path, int rounds)
{
    string text = await File.ReadAllTextAsync(path);
    double typed = double.MaxValue;
    double untyped = double.MaxValue;
    for (int round = 0; round < rounds; round++)
    {
        typed = Math.Min(typed, await TimeAsync(TypedAsync, text));
        untyped = Math.Min(untyped, await TimeAsync(json => new(JsonNode.Parse(json)!.ToJsonString()), text));
    }

    return ((long)typed, (long)untyped);
}

async ValueTask<string> TypedAsync(string json)
{
    using JsonDocument parameters = JsonDocument.Parse(json);
    HookReply reply = await hooks.DispatchAsync(parameters.RootElement);
    return reply.Error is null ? Encoding.UTF8.GetString(reply.Utf8Result.Span) : throw new InvalidDataException(reply.Error.Message);
}

// Nanoseconds for each call, over one round.
static async Task<double> TimeAsync(Func<string, ValueTask<string>> work, string json)
{
    var clock = Stopwatch.StartNew();
    int calls = 0;
    for (; clock.ElapsedMilliseconds < 10; calls++)
    {
        await work(json);
    }

    return clock.Elapsed.TotalNanoseconds / calls;
}
