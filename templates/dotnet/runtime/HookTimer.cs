/// <summary>Runs the handlers that have a timeout.</summary>
internal static class HookTimer
{
    /// <summary>Runs a handler. If it has not ended within <paramref name="limit"/>, its token is canceled and this fails at once.</summary>
    public static async ValueTask<T> WithinAsync<T>(TimeSpan limit, Func<CancellationToken, ValueTask<T>> handler, CancellationToken cancellationToken)
    {
        var cancellation = CancellationTokenSource.CreateLinkedTokenSource(cancellationToken);
        CancellationToken token = cancellation.Token;

        // The handler may block. On the thread pool, it could then hold up the timer itself.
        Task<T> running = Task.Factory
            .StartNew(() => handler(token).AsTask(), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default)
            .Unwrap();
        Task waiting = running.WaitAsync(limit, CancellationToken.None);
        await waiting.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (running.IsCompleted)
        {
            cancellation.Dispose();
            return await running.ConfigureAwait(false);
        }

        _ = AbandonAsync(running, cancellation);
        throw new TimeoutException($"timed out after {(long)limit.TotalMilliseconds} ms");
    }

    private static async Task AbandonAsync(Task running, CancellationTokenSource cancellation)
    {
        await cancellation.CancelAsync().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        cancellation.Dispose();
        await running.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }
}
