/// <summary>
/// Runs the handlers that have a timeout. It uses none of .NET's timers: they need a free thread in the
/// pool, and handlers that block after an <c>await</c> can take them all.
/// </summary>
internal static class HookTimer
{
    // By deadline and then by ID. Its lock also guards s_isWatched.
    private static readonly SortedDictionary<(long Deadline, int Id), TaskCompletionSource> s_alarms = [];
    private static bool s_isWatched;

    /// <summary>Starts each task on a thread of its own, so that it neither waits for the pool nor blocks it.</summary>
    public static TaskFactory OwnThread =>
        new(CancellationToken.None, TaskCreationOptions.LongRunning, TaskContinuationOptions.None, TaskScheduler.Default);

    /// <summary>Runs a handler. If it has not ended within <paramref name="limit"/>, its token is canceled and this fails at once.</summary>
    public static async ValueTask<T> WithinAsync<T>(TimeSpan limit, Func<CancellationToken, ValueTask<T>> handler, CancellationToken cancellationToken)
    {
        var cancellation = CancellationTokenSource.CreateLinkedTokenSource(cancellationToken);
        CancellationToken token = cancellation.Token;

        Task<T> running = OwnThread.StartNew(() => handler(token).AsTask(), CancellationToken.None).Unwrap();
        if (await EndsInTimeAsync(running, limit).ConfigureAwait(false))
        {
            cancellation.Dispose();
            return await running.ConfigureAwait(false);
        }

        _ = AbandonAsync(running, cancellation);
        throw new TimeoutException($"timed out after {(long)limit.TotalMilliseconds} ms");
    }

    private static async Task<bool> EndsInTimeAsync(Task running, TimeSpan limit)
    {
        var alarm = new TaskCompletionSource();
        (long, int) key = (Environment.TickCount64 + (long)limit.TotalMilliseconds, alarm.Task.Id);
        lock (s_alarms)
        {
            if (!s_isWatched)
            {
                _ = OwnThread.StartNew(Watch);
                s_isWatched = true;
            }

            s_alarms[key] = alarm;
            Monitor.Pulse(s_alarms);
        }

        Task first = await Task.WhenAny(running, alarm.Task).ConfigureAwait(false);
        lock (s_alarms)
        {
            s_alarms.Remove(key);
        }

        return first == running;
    }

    /// <summary>Rings each alarm when it is due, and ends when there are none.</summary>
    private static void Watch()
    {
        lock (s_alarms)
        {
            try
            {
                while (s_alarms.GetEnumerator() is var alarms && alarms.MoveNext())
                {
                    long left = alarms.Current.Key.Deadline - Environment.TickCount64;
                    if (left > 0)
                    {
                        Monitor.Wait(s_alarms, (int)left);
                    }
                    else
                    {
                        // The rest of the dispatch runs on the thread that rings, and may block it.
                        _ = OwnThread.StartNew(alarms.Current.Value.TrySetResult);
                        s_alarms.Remove(alarms.Current.Key);
                    }
                }
            }
            finally
            {
                s_isWatched = false;
            }
        }
    }

    private static async Task AbandonAsync(Task running, CancellationTokenSource cancellation)
    {
        await cancellation.CancelAsync().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        cancellation.Dispose();
        await running.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }
}
