/** A request was invalid, or its handler failed. The cause says how. */
public final class HookException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The hook's wire name, or {@code null}. */
  private final String hookType;

  /** Whether the request is at fault. */
  private final boolean invalidRequest;

  private HookException(String hookType, boolean invalidRequest, String what, Throwable cause) {
    super(what + ": " + describe(cause), cause);
    this.hookType = hookType;
    this.invalidRequest = invalidRequest;
  }

  /** The user's exception may compute its text, and fail at that. The reply must still go out. */
  private static String describe(Throwable cause) {
    try {
      return Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    } catch (RuntimeException e) {
      return cause.getClass().getName();
    }
  }

  static HookException invalidRequest(String hookType, Throwable cause) {
    String what = hookType == null ? "invalid request" : "invalid " + hookType + " request";
    return new HookException(hookType, true, what, cause);
  }

  static HookException handlerFailed(String hookType, Throwable thrown) {
    boolean wrapped = thrown instanceof CompletionException && thrown.getCause() != null;
    Throwable cause = wrapped ? thrown.getCause() : thrown;
    return new HookException(hookType, false, "the " + hookType + " handler failed", cause);
  }

  /** A future that fails with what the user's code threw. An interrupt stays pending. */
  static <T> CompletableFuture<T> thrown(Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return CompletableFuture.failedFuture(thrown);
  }

  /** {@return the hook's wire name, or empty if the request named none} */
  public Optional<String> hookType() {
    return Optional.ofNullable(hookType);
  }

  /** {@return whether the request did not decode, so that no handler was called} */
  public boolean isInvalidRequest() {
    return invalidRequest;
  }
}
