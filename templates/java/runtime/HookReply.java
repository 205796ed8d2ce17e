/** The answer to one request: a result or an error. */
public final class HookReply {
  private static final int INVALID_PARAMS = -32602;
  private static final int INTERNAL_ERROR = -32603;

  private final JsonNode result;
  private final RpcError error;
  private final Supplier<CompletableFuture<Void>> whenSent;
  private final AtomicBoolean sent = new AtomicBoolean();
  private final CompletableFuture<Void> notified = new CompletableFuture<>();

  private HookReply(JsonNode result, RpcError error, Supplier<CompletableFuture<Void>> whenSent) {
    this.result = result;
    this.error = error;
    this.whenSent = whenSent;
  }

  /** A result with this output, or without one if it is {@code null}. */
  static HookReply of(JsonNode output, Supplier<CompletableFuture<Void>> whenSent) {
    ObjectNode result = HookJson.NODES.objectNode();
    return new HookReply(output == null ? result : result.set("output", output), null, whenSent);
  }

  static HookReply of(HookException failure) {
    int code = failure.isInvalidRequest() ? INVALID_PARAMS : INTERNAL_ERROR;
    RpcError error = new RpcError(code, failure.getMessage());
    return new HookReply(null, error, () -> CompletableFuture.completedFuture(null));
  }

  /** {@return the JSON-RPC result, or empty if the reply is an error} */
  public Optional<JsonNode> result() {
    return Optional.ofNullable(result);
  }

  /** {@return the JSON-RPC error, or empty if the reply is a result} */
  public Optional<RpcError> error() {
    return Optional.ofNullable(error);
  }

  /** {@return a response's {@code result} or {@code error} member, in an object of its own} */
  public ObjectNode toJson() {
    ObjectNode json = HookJson.NODES.objectNode();
    if (error == null) {
      json.set("result", result);
    } else {
      json.putObject("error").put("code", error.code()).put("message", error.message());
    }
    return json;
  }

  /**
   * Says that the reply has been written. For a result, the first call fires the hooks that the SDK
   * itself raises.
   *
   * @return a future that completes when their handlers have run, and never fails
   */
  public CompletableFuture<Void> markSent() {
    if (sent.compareAndSet(false, true)) {
      whenSent.get().thenAccept(notified::complete);
    }
    return notified.copy();
  }

  @Override
  public String toString() {
    return "HookReply" + toJson();
  }

  /**
   * A JSON-RPC error.
   *
   * @param code -32602 for an invalid request, and -32603 for a handler that failed
   * @param message what went wrong
   */
  public record RpcError(int code, String message) {}

  /** The host's way to send a reply. */
  @FunctionalInterface
  public interface Writer {
    /**
     * Writes a reply to the runtime.
     *
     * @param reply what to write
     * @return a future that completes once it has been written
     * @throws Exception if it cannot be written
     */
    CompletableFuture<?> write(HookReply reply) throws Exception;
  }
}
