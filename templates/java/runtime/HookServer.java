/** Answers JSON-RPC requests, and keeps the state of their sessions. */
final class HookServer {
  private static final Logger LOG = System.getLogger(HookDispatcher.class.getName());

  /** The schema's order, which is by code point. */
  private static final Comparator<Follower> BY_NAME =
      Comparator.comparing(
          follower -> follower.route.hookType().codePoints().toArray(), Arrays::compare);

  private final Map<String, HookRoute<?, ?, HookContext>> routes;
  private final List<Follower> followers;
  private final Consumer<? super HookException> errorCallback;
  private final Map<String, HookContext> sessions = new ConcurrentHashMap<>();

  /** The handler of a hook that fires after a result is sent, with the shape of its input. */
  record Follower(HookShape<?> shape, HookRoute<?, ?, HookContext> route) {}

  HookServer(
      Map<String, HookRoute<?, ?, HookContext>> routes,
      Collection<Follower> followers,
      Consumer<? super HookException> errorCallback) {
    this.routes = Map.copyOf(routes);
    this.followers = followers.stream().sorted(BY_NAME).toList();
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
    return request.call(routes.get(hookType)).thenApply(request::reply);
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
      if (route == null) {
        return CompletableFuture.completedFuture(new HookRoute.Outcome(null, null));
      }
      try {
        HookCodec.STRING.decode("sessionId", params.get("sessionId"));
      } catch (InvalidPayloadException e) {
        HookException failure = HookException.invalidRequest(route.hookType(), e);
        return CompletableFuture.completedFuture(route.failed(failure));
      }
      return route.call(params.get("input"), this::context);
    }

    HookReply reply(HookRoute.Outcome outcome) {
      if (!outcome.isError() && !followers.isEmpty()) {
        context();
      }
      report(outcome.failure());
      return outcome.isError()
          ? HookReply.of(outcome.failure())
          : HookReply.of(outcome.output(), this::follow);
    }

    private CompletableFuture<Void> follow() {
      CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
      for (Follower follower : followers) {
        done =
            done.thenCompose(
                    previous ->
                        follower.route.call(follower.shape.gather(this::find), this::context))
                .thenAccept(outcome -> report(outcome.failure()));
      }
      return done;
    }

    private JsonNode find(String key) {
      return params.has(key) ? params.get(key) : params.path("input").get(key);
    }
  }
}
