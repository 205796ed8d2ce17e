/** Answers JSON-RPC requests, and keeps the state of their sessions. */
final class HookServer {
  private static final Logger LOG = System.getLogger(HookDispatcher.class.getName());

  /** The schema's order, which is by code point. */
  private static final Comparator<HookRoute<?, ?, ?>> BY_NAME =
      Comparator.comparing(route -> route.hookType().codePoints().toArray(), Arrays::compare);

  private final Map<String, List<HookRoute<?, ?, HookContext>>> routes;

  /** The handlers of the hooks that fire after a result is sent. */
  private final List<HookRoute<?, ?, HookContext>> followers;

  private final Consumer<? super HookException> errorCallback;
  private final Map<String, HookContext> sessions = new ConcurrentHashMap<>();

  HookServer(HookSet<HookContext> handlers, Consumer<? super HookException> errorCallback) {
    this.routes = handlers.byHook();
    this.followers =
        routes.values().stream()
            .flatMap(List::stream)
            .filter(route -> route.shape() != null)
            .sorted(BY_NAME)
            .toList();
    followers.forEach(follower -> routes.remove(follower.hookType()));
    this.errorCallback = errorCallback;
  }

  static void log(HookException failure) {
    LOG.log(Logger.Level.ERROR, failure.getMessage(), failure);
  }

  boolean hasHooks() {
    return !routes.isEmpty() || !followers.isEmpty();
  }

  void closeSession(String sessionId) {
    sessions.remove(sessionId);
  }

  CompletableFuture<Void> respond(JsonNode params, HookReply.Writer writer) {
    return dispatch(params)
        .thenCompose(reply -> write(writer, reply).thenCompose(written -> reply.markSent()));
  }

  private static CompletableFuture<?> write(HookReply.Writer writer, HookReply reply) {
    try {
      return Objects.requireNonNull(writer.write(reply), "the writer returned no future");
    } catch (Exception e) {
      return HookException.thrown(e);
    }
  }

  CompletableFuture<HookReply> dispatch(JsonNode params) {
    String hookType;
    try {
      JsonNode json = params == null ? NullNode.getInstance() : params;
      HookCodec.expect(json.isObject(), "object", json);
      hookType = HookCodec.STRING.decode("hookType", json.get("hookType"));
    } catch (InvalidPayloadException e) {
      HookException failure = HookException.invalidRequest(null, e);
      report(failure);
      return CompletableFuture.completedFuture(HookReply.of(failure));
    }
    Request request = new Request(params);
    return HookRoute.callAll(
            routes.getOrDefault(hookType, List.of()),
            route -> request.call(route).thenApply(request::reported))
        .thenApply(request::reply);
  }

  private void report(HookException failure) {
    if (failure == null) {
      return;
    }
    try {
      errorCallback.accept(failure);
    } catch (Throwable e) {
      LOG.log(Logger.Level.ERROR, "the error callback failed on: " + failure.getMessage(), e);
    }
  }

  /** One request, from its arrival until its followers have run. */
  private final class Request {
    private final JsonNode params;
    private HookContext context;

    Request(JsonNode params) {
      this.params = params;
    }

    /** Looked up once, before dispatch returns, so that no later step reopens a closed session. */
    private HookContext context() {
      if (context == null) {
        String sessionId = params.path("sessionId").textValue();
        context =
            sessionId == null
                ? new HookContext("")
                : sessions.computeIfAbsent(sessionId, HookContext::new);
      }
      return context;
    }

    CompletableFuture<HookRoute.Outcome> call(HookRoute<?, ?, HookContext> route) {
      try {
        HookCodec.STRING.decode("sessionId", params.get("sessionId"));
      } catch (InvalidPayloadException e) {
        HookException failure = HookException.invalidRequest(route.hookType(), e);
        return CompletableFuture.completedFuture(route.failed(failure));
      }
      return route.call(params.get("input"), this::context);
    }

    private void keepContextForFollowers(HookRoute.Outcome outcome) {
      if (!outcome.isError() && !followers.isEmpty()) {
        context();
      }
    }

    HookRoute.Outcome reported(HookRoute.Outcome outcome) {
      // The error callback may close the session.
      keepContextForFollowers(outcome);
      report(outcome.failure());
      return outcome;
    }

    HookReply reply(HookRoute.Outcome outcome) {
      keepContextForFollowers(outcome);
      return outcome.isError()
          ? HookReply.of(outcome.failure())
          : HookReply.of(outcome.output(), this::follow);
    }

    private CompletableFuture<Void> follow() {
      CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
      for (HookRoute<?, ?, HookContext> follower : followers) {
        done =
            done.thenCompose(
                    previous -> follower.call(follower.shape().gather(this::find), this::context))
                .thenAccept(outcome -> report(outcome.failure()));
      }
      return done;
    }

    private JsonNode find(String key) {
      return params.has(key) ? params.get(key) : params.path("input").get(key);
    }
  }
}
