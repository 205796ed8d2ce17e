// A command hook whose tool arguments are optional. With an argument, its guard has little time.
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

using Copilot.Hooks;

HookDispatcher hooks = new HookDispatcher()
    .Include(new HookDispatcher().OnPreToolUse(GuardAsync))
    .SetPreToolUseTimeout(args.Length > 0 ? TimeSpan.FromMilliseconds(args[0] == "hurry" ? 20 : 2000) : Timeout.InfiniteTimeSpan);
int status = await hooks.RunAsync();
Console.WriteLine("late");
return status;

static async Task<PreToolUseOutput?> GuardAsync(PreToolUseInput input, CancellationToken cancellationToken)
{
    FileArgs file = input.ToolArgs.ReadAs<FileArgs>();
    JsonSerializerOptions anyCase = new() { PropertyNameCaseInsensitive = true, TypeInfoResolver = new DefaultJsonTypeInfoResolver() };
    await Task.Delay(file.FilePath == "slow" ? Timeout.Infinite : 0, cancellationToken);
    if (file.FilePath == "busy pool")
    {
        await Task.WhenAll(Enumerable.Range(0, 1000).Select(_ => Task.Run(() => Thread.Sleep(70_000), CancellationToken.None)));
    }

    string path = file.FilePath switch
    {
        "two constructors" => input.ToolArgs.ReadAs<LinkArgs>().Target,
        "no setter" => input.ToolArgs.ReadAs<MoveArgs>().Target,
        _ => file.FilePath,
    };
    return path switch
    {
        "secret" => new() { Decision = Decision.Deny },
        "own types" when input.ToolArgs.ReadAs<EditArgs>() is var read =>
            new() { Decision = read.Edit is Edit.Delete ? Decision.Deny : null, ModifiedArgs = input.ToolArgs.Overlay(read) },
        "any case" => new() { ModifiedArgs = input.ToolArgs.Overlay(input.ToolArgs.ReadAs<FileArgs>(anyCase) with { FilePath = "new", Limit = null }, anyCase) },
        "broken error" => throw new LimitException(file.Limit),
        "old" => new() { ModifiedArgs = input.ToolArgs.Overlay(file with { FilePath = "new" }) },
        _ => null,
    };
}

internal sealed record FileArgs(string FilePath, string? Encoding, int? Limit = null);

// Without a limit, its message cannot be made.
internal sealed class LimitException(int? limit) : Exception
{
    public override string Message => $"at most {limit!.Value}";
}

internal sealed record EditArgs(Edit Edit, HookOptional<int?> Line = default, HookOptional<int?> Column = default)
{
    // The serializer goes by the variant's own type here.
    public object Copy => Edit;
}

[method: JsonConstructor]
internal sealed record LinkArgs(string Target)
{
    public LinkArgs(Uri target)
        : this(target.LocalPath)
    {
    }
}

internal sealed record MoveArgs(string Target)
{
    public string Target { get; } = Target;
}
