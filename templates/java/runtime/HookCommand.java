/** Answers the one event of a command hook's process. */
final class HookCommand {
  private final String discriminator;
  private final Map<String, List<HookRoute<?, ?, Void>>> routes;
  private final Consumer<? super HookException> errorCallback;

  /** The form that all handlers share. */
  interface Handler<I, O> {
    CompletableFuture<O> handle(I input) throws Exception;
  }

  /**
   * How an event was answered.
   *
   * @param isSpent whether stdout must stay reserved: it has an output, or a handler was late
   */
  record Ending(int status, boolean isSpent) {}

  /** Without an error callback, every failure is printed. */
  HookCommand(
      String discriminator, HookSet<Void> handlers, Consumer<? super HookException> errorCallback) {
    this.discriminator = discriminator;
    this.routes = handlers.byHook();
    this.errorCallback = errorCallback;
  }

  boolean hasHooks() {
    return !routes.isEmpty();
  }

  /** Answers on the process's own streams, and sends System.out to stderr meanwhile. */
  int run() {
    PrintStream stdout = System.out;
    System.setOut(System.err);
    // A PrintStream would hide a failed write.
    Ending ending = run(System.in, new FileOutputStream(FileDescriptor.out), System.err);
    if (!ending.isSpent()) {
      System.setOut(stdout);
    }
    return ending.status();
  }

  Ending run(InputStream in, OutputStream out, OutputStream err) {
    List<HookException> failures = new ArrayList<>();
    PrintStream log = new PrintStream(err, true, StandardCharsets.UTF_8);
    HookRoute.Outcome outcome =
        answer(
            in,
            each -> {
              if (each.failure() != null) {
                failures.add(each.failure());
                report(each.failure(), log);
              }
              return each;
            });
    if (outcome.isError() && errorCallback != null) {
      log.println(outcome.failure().getMessage());
    }
    if (outcome.output() != null) {
      try {
        out.write(HookJson.Text.MAPPER.writeValueAsBytes(outcome.output()));
        out.write('\n');
        out.flush();
      } catch (IOException e) {
        log.println("cannot write the hook's output: " + e.getMessage());
        return new Ending(1, true);
      }
    }
    boolean wasLate = failures.stream().anyMatch(it -> it.getCause() instanceof TimeoutException);
    return new Ending(outcome.isError() ? 1 : 0, wasLate || outcome.output() != null);
  }

  private HookRoute.Outcome answer(InputStream in, UnaryOperator<HookRoute.Outcome> reported) {
    JsonNode event;
    String hookType;
    IOException unreadable = null;
    try {
      byte[] text = in.readAllBytes();
      try {
        event = HookJson.Text.MAPPER.readTree(text);
      } catch (IOException e) {
        // Jackson refuses half of a surrogate pair in a name. That must not get around onError.
        unreadable = e;
        event = HookJson.Text.MAPPER.readTree(withoutSurrogates(text));
      }
      HookCodec.expect(event.isObject(), "object", event);
      hookType = HookCodec.STRING.decode(discriminator, event.get(discriminator));
    } catch (IOException | IllegalArgumentException e) {
      return reported.apply(new HookRoute.Outcome(null, HookException.invalidRequest(null, e)));
    }
    JsonNode input = event;
    HookException invalid =
        unreadable == null ? null : HookException.invalidRequest(hookType, unreadable);
    Function<HookRoute<?, ?, Void>, CompletableFuture<HookRoute.Outcome>> call =
        route ->
            invalid == null
                ? route.call(input, () -> null)
                : CompletableFuture.completedFuture(route.failed(invalid));
    return HookRoute.callAll(
            routes.getOrDefault(hookType, List.of()),
            route -> call.apply(route).thenApply(reported))
        .join();
  }

  /** JSON of the same structure, which serves only to find the hook's name. */
  private static byte[] withoutSurrogates(byte[] json) {
    String text = new String(json, StandardCharsets.UTF_8);
    return text.replaceAll("(\\\\u)[dD]", "$1a").getBytes(StandardCharsets.UTF_8);
  }

  private void report(HookException failure, PrintStream log) {
    try {
      if (errorCallback == null) {
        log.println(failure.getMessage());
      } else {
        errorCallback.accept(failure);
      }
    } catch (Throwable e) {
      log.println("the error callback failed on: " + failure.getMessage() + ": " + e);
    }
  }
}
