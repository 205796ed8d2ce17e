/** Answers the one event of a command hook's process. */
final class HookCommand {
  private final String discriminator;
  private final Map<String, HookRoute<?, ?, Void>> routes;
  private final Consumer<? super HookException> errorCallback;

  /** The form that all handlers share. */
  interface Handler<I, O> {
    CompletableFuture<O> handle(I input) throws Exception;
  }

  /** Without an error callback, every failure is printed. */
  HookCommand(
      String discriminator,
      Map<String, HookRoute<?, ?, Void>> routes,
      Consumer<? super HookException> errorCallback) {
    this.discriminator = discriminator;
    this.routes = Map.copyOf(routes);
    this.errorCallback = errorCallback;
  }

  boolean hasHooks() {
    return !routes.isEmpty();
  }

  int run(InputStream in, OutputStream out, OutputStream err) {
    PrintStream log = new PrintStream(err, true, StandardCharsets.UTF_8);
    HookRoute.Outcome outcome = answer(in);
    if (outcome.failure() != null) {
      if (outcome.isError() || errorCallback == null) {
        log.println(outcome.failure().getMessage());
      }
      report(outcome.failure(), log);
    }
    if (outcome.output() != null) {
      try {
        out.write(HookJson.Text.MAPPER.writeValueAsBytes(outcome.output()));
        out.write('\n');
        out.flush();
      } catch (IOException e) {
        log.println("cannot write the hook's output: " + e.getMessage());
        return 1;
      }
    }
    return outcome.isError() ? 1 : 0;
  }

  private HookRoute.Outcome answer(InputStream in) {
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
      return new HookRoute.Outcome(null, HookException.invalidRequest(null, e));
    }
    HookRoute<?, ?, Void> route = routes.get(hookType);
    if (route == null) {
      return new HookRoute.Outcome(null, null);
    }
    return unreadable == null
        ? route.call(event, () -> null).join()
        : route.failed(HookException.invalidRequest(hookType, unreadable));
  }

  /** JSON of the same structure, which serves only to find the hook's name. */
  private static byte[] withoutSurrogates(byte[] json) {
    String text = new String(json, StandardCharsets.UTF_8);
    return text.replaceAll("(\\\\u)[dD]", "$1a").getBytes(StandardCharsets.UTF_8);
  }

  private void report(HookException failure, PrintStream log) {
    try {
      if (errorCallback != null) {
        errorCallback.accept(failure);
      }
    } catch (Throwable e) {
      log.println("the error callback failed on: " + failure.getMessage() + ": " + e);
    }
  }
}
