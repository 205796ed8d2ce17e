// A command hook whose tool arguments are optional. With an argument, its guard has little time.
using Copilot.Hooks;

HookDispatcher hooks = new HookDispatcher()
    .Include(new HookDispatcher().OnPreToolUse(GuardAsync))
    .SetPreToolUseTimeout(args.Length > 0 ? TimeSpan.FromMilliseconds(20) : Timeout.InfiniteTimeSpan);
int status = await hooks.RunAsync();
Console.WriteLine("late");
return status;

static async Task<PreToolUseOutput?> GuardAsync(PreToolUseInput input, CancellationToken cancellationToken)
{
    FileArgs file = input.ToolArgs.ReadAs<FileArgs>();
    await Task.Delay(file.FilePath == "slow" ? Timeout.Infinite : 0, cancellationToken);
    return file.FilePath switch
    {
        "secret" => new() { Decision = Decision.Deny },
        "old" => new() { ModifiedArgs = input.ToolArgs.Overlay(file with { FilePath = "new" }) },
        _ => null,
    };
}

internal sealed record FileArgs(string FilePath, string? Encoding, int? Limit = null);
