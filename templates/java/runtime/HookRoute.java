/**
 * A registered handler, with what it takes to call it with JSON.
 *
 * @param output encodes its output; it is {@code null} for a notification
 * @param onError the output to send when it fails, or {@code null} to send the failure
 * @param shape that of the input, if the hook fires after a result is sent, else {@code null}
 * @param timeout how long the handler may take, or {@code null} for no limit
 * @param <C> the context that the handler gets
 */
record HookRoute<I, O, C>(
    String hookType,
    Function<JsonNode, I> input,
    Function<O, JsonNode> output,
    HookRoute.Handler<I, O, C> handler,
    O onError,
    HookShape<?> shape,
    Duration timeout) {

  /** The form that all handlers share. */
  interface Handler<I, O, C> {
    CompletableFuture<O> handle(I input, C context) throws Exception;
  }

  /**
   * How a call ended. After a failure, the output is the one for errors.
   *
   * @param output {@code null} if there is none to send
   * @param failure {@code null} if the call succeeded
   */
  record Outcome(JsonNode output, HookException failure) {
    static final Outcome NONE = new Outcome(null, null);

    boolean isError() {
      return failure != null && output == null;
    }
  }

  HookRoute {
    if (onError != null) {
      HookJson.checkDepth(output.apply(onError));
    }
  }

  HookRoute<I, O, C> withTimeout(Duration limit) {
    return new HookRoute<>(hookType, input, output, handler, onError, shape, limit);
  }

  /**
   * Calls a hook's handlers one after another, and combines their outputs. The first failure is the
   * answer only if there is no output at all.
   */
  static <C> CompletableFuture<Outcome> callAll(
      List<HookRoute<?, ?, C>> routes,
      Function<HookRoute<?, ?, C>, CompletableFuture<Outcome>> call) {
    if (routes.size() == 1) {
      return call.apply(routes.get(0));
    }
    List<Outcome> outcomes = new ArrayList<>();
    CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
    for (HookRoute<?, ?, C> route : routes) {
      done = done.thenCompose(previous -> call.apply(route)).thenAccept(outcomes::add);
    }
    return done.thenApply(
        previous -> {
          List<JsonNode> outputs =
              outcomes.stream().map(Outcome::output).filter(Objects::nonNull).toList();
          return outputs.isEmpty()
              ? outcomes.stream().filter(Outcome::isError).findFirst().orElse(Outcome.NONE)
              : new Outcome(HookCombiner.combine(routes.get(0).hookType, outputs), null);
        });
  }

  /**
   * Decodes the input, calls the handler and encodes its output. The future never fails, whatever
   * is thrown: an error that escaped would leave the runtime without an answer.
   *
   * @param context asked for only once the input has decoded
   */
  CompletableFuture<Outcome> call(JsonNode json, Supplier<C> context) {
    I decoded;
    try {
      decoded = HookCodec.property("input", json, this::decode);
    } catch (Throwable e) {
      return CompletableFuture.completedFuture(failed(HookException.invalidRequest(hookType, e)));
    }
    return startInTime(decoded, context.get())
        // Unlike thenApply, this does not wrap a failure, which would call its toString().
        .handle((value, e) -> e == null ? answered(value) : handlerFailed(e))
        .exceptionally(this::handlerFailed);
  }

  private Outcome handlerFailed(Throwable thrown) {
    return failed(HookException.handlerFailed(hookType, thrown));
  }

  Outcome failed(HookException failure) {
    return new Outcome(onError == null ? null : output.apply(onError), failure);
  }

  private I decode(JsonNode json) {
    return input.apply(HookJson.checkDepth(json));
  }

  private CompletableFuture<O> startInTime(I decoded, C context) {
    return timeout == null
        ? start(decoded, context)
        : HookTimer.within(timeout, () -> start(decoded, context));
  }

  private CompletableFuture<O> start(I decoded, C context) {
    try {
      CompletableFuture<O> pending = handler.handle(decoded, context);
      return pending == null ? CompletableFuture.completedFuture(null) : pending;
    } catch (Throwable e) {
      return HookException.thrown(e);
    }
  }

  private Outcome answered(O value) {
    return new Outcome(value == null ? null : HookJson.checkDepth(output.apply(value)), null);
  }
}
