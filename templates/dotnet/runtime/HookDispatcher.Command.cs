// Answers one event per process: JSON on standard input, the output on standard output.
public sealed partial class HookDispatcher
{
    /// <summary>Handles the event on the process's standard input.</summary>
    /// <remarks>
    /// Meanwhile <c>Console.Out</c> goes to standard error. That stays so once an output has been printed,
    /// which a late print would spoil, and if a handler ran out of time.
    /// </remarks>
    /// <param name="cancellationToken">Passed to the handlers. A handler that is canceled has failed.</param>
    /// <returns>The exit status to return from <c>Main</c>: 0, or 1 after a failure that no output answers.</returns>
    public async Task<int> RunAsync(CancellationToken cancellationToken = default)
    {
        using Stream stdin = Console.OpenStandardInput();
        using Stream stdout = Console.OpenStandardOutput();
        using Stream stderr = Console.OpenStandardError();
        TextWriter console = Console.Out;
        Console.SetOut(Console.Error);
        (int status, bool isSpent) = await AnswerAsync(stdin, stdout, stderr, cancellationToken).ConfigureAwait(false);
        if (!isSpent)
        {
            Console.SetOut(console);
        }

        return status;
    }

    /// <summary>Handles one event. The streams carry UTF-8, and stay open.</summary>
    /// <param name="stdin">Holds the event.</param>
    /// <param name="stdout">Gets the output, if there is one.</param>
    /// <param name="stderr">Gets the description of a failure.</param>
    /// <param name="cancellationToken">Passed to the handlers. A handler that is canceled has failed.</param>
    /// <returns>The exit status: 0, or 1 after a failure that no output answers.</returns>
    public async Task<int> RunAsync(Stream stdin, Stream stdout, Stream stderr, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(stdin);
        ArgumentNullException.ThrowIfNull(stdout);
        ArgumentNullException.ThrowIfNull(stderr);
        return (await AnswerAsync(stdin, stdout, stderr, cancellationToken).ConfigureAwait(false)).Status;
    }

    /// <summary>Gives the exit status, and whether standard output must stay reserved.</summary>
    private async Task<(int Status, bool IsSpent)> AnswerAsync(Stream stdin, Stream stdout, Stream stderr, CancellationToken cancellationToken)
    {
        ReadOnlyMemory<byte> json;
        string hookType;
        try
        {
            json = await ReadAllAsync(stdin, cancellationToken).ConfigureAwait(false);
            hookType = ReadHookType(json.Span);
        }
        catch (Exception exception)
        {
            return (await RefuseAsync(new HookFailure(null, exception), stderr).ConfigureAwait(false), false);
        }

        List<byte[]> outputs = [];
        List<HookFailure> failures = [];
        HookFailure? unprinted = null;
        foreach ((HookDispatcher set, HookDispatcher[] outer) in Sets())
        {
            if (!set._routes.TryGetValue(hookType, out HookRoute? route))
            {
                continue;
            }

            byte[]? output;
            try
            {
                object input = route.Read(new HookValue(HookCodec.Parse(json), "input"));
                output = await route.RunAsync(set.TimeoutOf(hookType, outer), input, cancellationToken).ConfigureAwait(false);
            }
            catch (Exception exception)
            {
                var failure = new HookFailure(hookType, exception);
                failures.Add(failure);
                output = route.OnError;
                if (TryReport(failure))
                {
                    unprinted ??= failure;
                }
                else
                {
                    await PrintAsync(failure, stderr).ConfigureAwait(false);
                }
            }

            if (output is not null)
            {
                outputs.Add(output);
            }
        }

        if (outputs.Count > 0)
        {
            return await TryWriteLineAsync(stdout, Combine(hookType, outputs)).ConfigureAwait(false) is { } writeError
                ? (await RefuseAsync(new HookFailure(hookType, writeError), stderr).ConfigureAwait(false), true)
                : (0, true);
        }

        if (unprinted is not null)
        {
            await PrintAsync(unprinted, stderr).ConfigureAwait(false);
        }

        return (failures.Count > 0 ? 1 : 0, failures.Exists(failure => failure.Exception is TimeoutException));
    }

    private static byte[] Combine(string hookType, List<byte[]> outputs) => outputs is [var only]
        ? only
        : HookCodec.Encode(outputs.ConvertAll(output => HookCodec.Parse(output)), (writer, parsed) => HookCombiner.Write(writer, hookType, parsed));

    private static async Task<ReadOnlyMemory<byte>> ReadAllAsync(Stream stream, CancellationToken cancellationToken)
    {
        using var buffer = new MemoryStream();
        await stream.CopyToAsync(buffer, cancellationToken).ConfigureAwait(false);
        ReadOnlyMemory<byte> bytes = buffer.GetBuffer().AsMemory(0, (int)buffer.Length);
        bytes = Utf8.IsValid(bytes.Span) ? bytes : Encoding.UTF8.GetBytes(Encoding.UTF8.GetString(bytes.Span));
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
    private static async Task<Exception?> TryWriteLineAsync(Stream stream, byte[] line)
    {
        try
        {
            // The console's WriteAsync waits for a thread of the pool, and a late handler may hold them all.
            await HookTimer.OwnThread.StartNew(() => WriteLine(stream, line)).ConfigureAwait(false);
            return null;
        }
        catch (Exception exception) when (exception is IOException or UnauthorizedAccessException)
        {
            // The second is what a closed descriptor gives.
            return exception;
        }
    }

    private static void WriteLine(Stream stream, byte[] line)
    {
        stream.Write(line);
        stream.WriteByte((byte)'\n');
        stream.Flush();
    }

    private static Task<Exception?> PrintAsync(HookFailure failure, Stream stderr) => TryWriteLineAsync(stderr, Encoding.UTF8.GetBytes(failure.Message));

    // A failure that nothing answers goes to standard error, even if a callback hears of it.
    private async Task<int> RefuseAsync(HookFailure failure, Stream stderr)
    {
        TryReport(failure);
        await PrintAsync(failure, stderr).ConfigureAwait(false);
        return 1;
    }
}
