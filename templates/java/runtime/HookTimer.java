/** Runs the handlers that have a timeout. */
final class HookTimer {
  private static final ExecutorService THREADS = Executors.newCachedThreadPool(HookTimer::daemon);

  /** Not the timer of {@code orTimeout}, whose one thread any stage in the JVM can block. */
  private static final ScheduledThreadPoolExecutor ALARMS =
      new ScheduledThreadPoolExecutor(1, HookTimer::daemon);

  static {
    ALARMS.setRemoveOnCancelPolicy(true);
    ALARMS.setKeepAliveTime(1, TimeUnit.MINUTES);
    ALARMS.allowCoreThreadTimeOut(true);
  }

  private HookTimer() {}

  /**
   * Starts a handler on another thread, since it may block. If it has not ended within {@code
   * limit}, its thread is interrupted, its future is cancelled, and the result fails at once.
   */
  static <O> CompletableFuture<O> within(Duration limit, Supplier<CompletableFuture<O>> handler) {
    CompletableFuture<CompletableFuture<O>> returned = new CompletableFuture<>();
    // The handler's future once that is done, or null if the time is up first.
    CompletableFuture<CompletableFuture<O>> ended = new CompletableFuture<>();
    Future<?> running =
        THREADS.submit(
            () -> {
              long nanos = TimeUnit.NANOSECONDS.convert(limit);
              Future<?> alarm =
                  ALARMS.schedule(() -> ended.complete(null), nanos, TimeUnit.NANOSECONDS);
              ended.thenRun(() -> alarm.cancel(false));
              CompletableFuture<O> pending = handler.get();
              pending.whenComplete((output, failure) -> ended.complete(pending));
              returned.complete(pending);
            });
    // Not on the timer's thread, which all handlers share.
    return ended.thenComposeAsync(
        done -> {
          if (done != null) {
            return done;
          }
          running.cancel(true);
          returned.thenAcceptAsync(pending -> pending.cancel(true), THREADS);
          String message = "timed out after " + limit.toMillis() + " ms";
          return CompletableFuture.failedFuture(new TimeoutException(message));
        },
        THREADS);
  }

  /**
   * A handler that never ends must not keep the JVM alive. The thread serves later requests too, so
   * it inherits no thread-local value from the one that starts it.
   */
  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(null, task, "hook-handler", 0, false);
    thread.setDaemon(true);
    return thread;
  }
}
