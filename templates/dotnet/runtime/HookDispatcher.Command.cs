// Answers one event per process: JSON on standard input, the output on standard output.
public sealed partial class HookDispatcher
{
    /// <summary>Handles the event on the process's standard input.</summary>
    /// <param name="cancellationToken">Passed to the handler. A handler that is canceled has failed.</param>
    /// <returns>The exit status to return from <c>Main</c>: 0, or 1 after a failure that no output answers.</returns>
    public async Task<int> RunAsync(CancellationToken cancellationToken = default)
    {
        using Stream stdin = Console.OpenStandardInput();
        using Stream stdout = Console.OpenStandardOutput();
        using Stream stderr = Console.OpenStandardError();
        return await RunAsync(stdin, stdout, stderr, cancellationToken).ConfigureAwait(false);
    }

    /// <summary>Handles one event. The streams carry UTF-8, and stay open.</summary>
    /// <param name="stdin">Holds the event.</param>
    /// <param name="stdout">Gets the output, if there is one.</param>
    /// <param name="stderr">Gets the description of a failure.</param>
    /// <param name="cancellationToken">Passed to the handler. A handler that is canceled has failed.</param>
    /// <returns>The exit status: 0, or 1 after a failure that no output answers.</returns>
    public async Task<int> RunAsync(Stream stdin, Stream stdout, Stream stderr, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(stdin);
        ArgumentNullException.ThrowIfNull(stdout);
        ArgumentNullException.ThrowIfNull(stderr);
        string? hookType = null;
        HookRoute? route = null;
        byte[]? output;
        try
        {
            ReadOnlyMemory<byte> json = await ReadAllAsync(stdin, cancellationToken).ConfigureAwait(false);
            hookType = ReadHookType(json.Span);
            output = _routes.TryGetValue(hookType, out route)
                ? await route.InvokeAsync(route.Read(new HookValue(HookCodec.Parse(json), "input")), cancellationToken).ConfigureAwait(false)
                : null;
        }
        catch (Exception exception)
        {
            output = route?.OnError;
            await ReportAsync(new HookFailure(hookType, exception), stderr, answered: output is not null).ConfigureAwait(false);
            if (output is null)
            {
                return 1;
            }
        }

        if (output is not null && await TryWriteLineAsync(stdout, output).ConfigureAwait(false) is { } writeError)
        {
            await ReportAsync(new HookFailure(hookType, writeError), stderr, answered: false).ConfigureAwait(false);
            return 1;
        }

        return 0;
    }

    private static async Task<ReadOnlyMemory<byte>> ReadAllAsync(Stream stream, CancellationToken cancellationToken)
    {
        using var buffer = new MemoryStream();
        await stream.CopyToAsync(buffer, cancellationToken).ConfigureAwait(false);
        ReadOnlyMemory<byte> bytes = buffer.GetBuffer().AsMemory(0, (int)buffer.Length);
        return bytes.Span.StartsWith(Encoding.UTF8.Preamble) ? bytes[Encoding.UTF8.Preamble.Length..] : bytes;
    }

    // It reads to any depth, so that an event too deep to decode still gets its hook's onError output.
    private static string ReadHookType(ReadOnlySpan<byte> json)
    {
        var reader = new Utf8JsonReader(json, new JsonReaderOptions { MaxDepth = int.MaxValue });
        string? hookType = null;
        while (reader.Read())
        {
            if (reader is { CurrentDepth: 1, TokenType: JsonTokenType.PropertyName } && HookText.Unescape(Encoding.UTF8.GetString(reader.ValueSpan)) == Discriminator)
            {
                reader.Read();
                hookType = reader.TokenType == JsonTokenType.String ? HookText.Unescape(Encoding.UTF8.GetString(reader.ValueSpan)) : null;
            }
        }

        return hookType ?? throw new JsonException($"input.{Discriminator}: expected a string that names the hook");
    }

    // It takes no token, because a canceled handler's onError output must still get out.
    private static async Task<IOException?> TryWriteLineAsync(Stream stream, byte[] line)
    {
        try
        {
            await stream.WriteAsync(line).ConfigureAwait(false);
            stream.WriteByte((byte)'\n');
            await stream.FlushAsync().ConfigureAwait(false);
            return null;
        }
        catch (IOException exception)
        {
            return exception;
        }
    }

    private async Task ReportAsync(HookFailure failure, Stream stderr, bool answered)
    {
        if (!TryReport(failure) || !answered)
        {
            await TryWriteLineAsync(stderr, Encoding.UTF8.GetBytes(failure.Message)).ConfigureAwait(false);
        }
    }
}
