/** Runs the handlers that have a timeout. */
final class HookTimer {
  /** Daemons, so that a handler that never ends does not keep the JVM alive. */
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "hook-handler");
            thread.setDaemon(true);
            return thread;
          });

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
              ended.completeOnTimeout(
                  null, TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
              CompletableFuture<O> pending = handler.get();
              pending.whenComplete((output, failure) -> ended.complete(pending));
              returned.complete(pending);
            });
    // Not on the timer's thread, which the whole JVM shares.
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
}
