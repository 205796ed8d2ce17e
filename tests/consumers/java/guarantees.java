import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import copilot.hooks.HookContext;
import copilot.hooks.HookDispatcher;
import copilot.hooks.HookException;
import copilot.hooks.HookReply;
import copilot.hooks.PermissionDecision;
import copilot.hooks.PostToolUseInput;
import copilot.hooks.PreMcpToolCallOutput;
import copilot.hooks.PreToolUseOutput;
import copilot.hooks.SessionState;
import copilot.hooks.ToolResult;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** What the package promises beyond single requests: timing, threads, state and containment. */
final class Main {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Main() {}

  public static void main(String[] args) throws Exception {
    responseSentWaitsForTheWrite();
    aReplyIsSentOnce();
    toolCallIdTiesInterleavedCalls();
    concurrentUpdatesAreKept();
    closedSessionsAreFreed();
    workInFlightReopensNoSession();
    aFailedUpdateChangesNothing();
    failuresAreContained();
    aBlockedStageDelaysNoTimeout();
    payloadsAreImmutable();
    aPlainMapperWorks();
    System.out.println("ok");
  }

  static void responseSentWaitsForTheWrite() {
    List<String> sent = new ArrayList<>();
    HookDispatcher hooks = recording(sent).build();
    var gate = new CompletableFuture<Void>();
    var done = hooks.respond(request("s", "preToolUse", "a"), reply -> gate);
    expect(sent, List.of());
    expect(done.isDone(), false);
    gate.complete(null);
    done.join();
    expect(sent, List.of("preToolUse a"));

    var broken = new IOException("closed");
    var failed =
        hooks.respond(
            request("s", "preToolUse", "b"),
            reply -> {
              throw broken;
            });
    expect(thrown(CompletionException.class, failed::join).getCause(), broken);
    expect(sent.size(), 1);
  }

  static void aReplyIsSentOnce() {
    List<String> sent = new ArrayList<>();
    HookReply reply = recording(sent).build().dispatch(request("s", "preToolUse", "a")).join();
    expect(sent, List.of());
    reply.markSent().join();
    reply.markSent().join();
    expect(sent, List.of("preToolUse a"));
  }

  static void toolCallIdTiesInterleavedCalls() {
    List<String> sent = new ArrayList<>();
    Map<String, CompletableFuture<PreToolUseOutput>> gates =
        Map.of("a", new CompletableFuture<>(), "b", new CompletableFuture<>());
    HookDispatcher hooks =
        recording(sent)
            .onPreToolUse((input, context) -> gates.get(input.toolCallId().orElseThrow()))
            .onPostToolUse((input, context) -> note(sent, "ok " + input.toolCallId().get()))
            .onPostToolUseFailure((input, context) -> note(sent, "bad " + input.toolCallId().get()))
            .build();
    var first = respond(hooks, request("s", "preToolUse", "a"));
    var second = respond(hooks, request("s", "preToolUse", "b"));
    gates.get("b").complete(null);
    second.join();
    respond(hooks, request("s", "postToolUseFailure", "b")).join();
    gates.get("a").complete(null);
    first.join();
    respond(hooks, request("s", "postToolUse", "a")).join();
    expect(
        String.join(", ", sent),
        "preToolUse b, bad b, postToolUseFailure b, preToolUse a, ok a, postToolUse a");
  }

  static void concurrentUpdatesAreKept() throws Exception {
    HookDispatcher hooks =
        HookDispatcher.builder()
            .onPostToolUse(
                (input, context) -> {
                  context.updateState(
                      state -> {
                        Map<String, Long> seen = new HashMap<>(state.toolFailures());
                        seen.merge(input.sessionId(), 1L, Long::sum);
                        Thread.yield();
                        return count(state).toBuilder().toolFailures(seen).build();
                      });
                  return completedFuture(null);
                })
            .onPreToolUse((input, context) -> reportState(context))
            .build();
    List<Callable<Void>> calls = new ArrayList<>();
    for (int call = 0; call < 10_000; call++) {
      ObjectNode params = request("s" + call / 100, "postToolUse", "a");
      calls.add(() -> respond(hooks, params).join());
    }
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try {
      threads.invokeAll(calls);
    } finally {
      threads.shutdown();
    }
    for (int session = 0; session < 100; session++) {
      SessionState state = stateOf(hooks, "s" + session);
      expect(state.toolCalls(), 100L);
      expect(state.toolFailures(), Map.of("s" + session, 100L));
    }
  }

  static void closedSessionsAreFreed() {
    List<WeakReference<SessionState>> states = new ArrayList<>();
    HookDispatcher hooks =
        HookDispatcher.builder()
            .onPostToolUse(
                (input, context) -> {
                  states.add(new WeakReference<>(context.updateState(Main::count)));
                  return completedFuture(null);
                })
            .build();
    respond(hooks, request("closed", "postToolUse", "a")).join();
    respond(hooks, request("open", "postToolUse", "a")).join();
    hooks.closeSession("closed");
    System.gc();
    expect(states.get(0).get(), null);
    expect(states.get(1).get().toolCalls(), 1L);
    Reference.reachabilityFence(hooks);
  }

  static void workInFlightReopensNoSession() {
    var gate = new CompletableFuture<Void>();
    HookDispatcher hooks =
        HookDispatcher.builder()
            .onPostToolUse(
                (input, context) ->
                    gate.thenRun(() -> context.updateState(Main::count)).thenApply(done -> null))
            .onResponseSent(
                (input, context) -> CompletableFuture.runAsync(() -> context.updateState(Main::count)))
            .onPreToolUse((input, context) -> reportState(context))
            .build();
    var handled = respond(hooks, request("s", "postToolUse", "a"));
    var unhandled = hooks.respond(request("s", "unheardOf", "b"), reply -> gate);
    hooks.closeSession("s");
    gate.complete(null);
    CompletableFuture.allOf(handled, unhandled).join();
    expect(stateOf(hooks, "s").toolCalls(), 0L);
  }

  static void aFailedUpdateChangesNothing() {
    HookDispatcher hooks =
        HookDispatcher.builder()
            .onPreToolUse(
                (input, context) -> {
                  context.updateState(Main::count);
                  thrown(NullPointerException.class, () -> context.updateState(state -> null));
                  thrown(
                      IllegalStateException.class,
                      () -> context.updateState(state -> context.updateState(Main::count)));
                  return reportState(context);
                })
            .build();
    expect(stateOf(hooks, "s").toolCalls(), 1L);
  }

  static void failuresAreContained() {
    ObjectNode plain = request("s", "preToolUse", "a");
    contained(plain, -32603, (input, context) -> overflow());
    contained(plain, -32603, (input, context) -> CompletableFuture.failedFuture(new Error()));
    contained(plain, -32603, (input, context) -> withArgs(DoubleNode.valueOf(Double.NaN)));
    contained(plain, -32603, (input, context) -> withArgs(nested(600)));
    contained(plain, -32603, (input, context) -> withArgs(nested(200_000)));

    ObjectNode deep = request("s", "preToolUse", "a");
    deep.withObjectProperty("input").set("toolArgs", nested(200_000));
    contained(deep, -32602, (input, context) -> completedFuture(null));

    deep.withObjectProperty("input").set("toolArgs", nested(100));
    HookDispatcher echo =
        HookDispatcher.builder().onPreToolUse((input, context) -> withArgs(input.toolArgs())).build();
    expect(echo.dispatch(deep).join().toJson().at("/result/output/modifiedArgs"), nested(100));
  }

  /** The failure gives an error, or by default a denial, though the error callback throws too. */
  private static void contained(
      JsonNode params, int code, HookDispatcher.PreToolUseHandler handler) {
    List<HookException> failures = new ArrayList<>();
    HookDispatcher.Builder builder =
        HookDispatcher.builder()
            .errorCallback(
                failure -> {
                  failures.add(failure);
                  throw new AssertionError("the callback fails on purpose");
                });
    HookReply denial = builder.onPreToolUse(handler).build().dispatch(params).join();
    expect(denial.toJson().at("/result/output/permissionDecision").asText(), "deny");
    HookReply error = builder.onPreToolUse(handler, null).build().dispatch(params).join();
    expect(error.error().orElseThrow().code(), code);
    expect(failures.size(), 2);
  }

  static void payloadsAreImmutable() {
    ObjectNode json = request("s", "postToolUse", "a").withObjectProperty("input");
    PostToolUseInput input = PostToolUseInput.fromJson(json);
    json.withObjectProperty("toolArgs").put("path", "changed");
    expect(input.toolArgs().get("path").asText(), "a.txt");
    thrown(UnsupportedOperationException.class, () -> ((ObjectNode) input.toolArgs()).put("a", 1));
    thrown(UnsupportedOperationException.class, () -> input.additionalProperties().clear());

    List<String> names = new ArrayList<>(List.of("view"));
    ToolResult.Builder builder = input.toolResult().toBuilder().toolReferences(names);
    ToolResult result = builder.build();
    names.clear();
    expect(builder.clearToolReferences().build(), input.toolResult());
    expect(result.toolReferences().orElseThrow(), List.of("view"));
    thrown(IllegalStateException.class, () -> ToolResult.builder().build());
    thrown(IllegalArgumentException.class, () -> input.toBuilder().timestamp(Instant.MAX));

    var noArgs = PreToolUseOutput.builder().modifiedArgs(NullNode.getInstance());
    expect(noArgs.putAdditionalProperty("modifiedArgs", json).build().toJson().size(), 0);
    expect(PreMcpToolCallOutput.builder().build().metaToUse().isAbsent(), true);
    expect(PreMcpToolCallOutput.builder().metaToUse(null).build().metaToUse().isNull(), true);
  }

  static void aPlainMapperWorks() throws IOException {
    JsonNode json = request("s", "postToolUse", "a").get("input");
    PostToolUseInput input = JSON.readValue(json.toString(), PostToolUseInput.class);
    expect(input, PostToolUseInput.fromJson(json));
    expect(input.hashCode(), PostToolUseInput.fromJson(json).hashCode());
    expect(JSON.readTree(JSON.writeValueAsString(input)), json);
    expect(JSON.readValue("\"deny\"", PermissionDecision.class), PermissionDecision.DENY);
    expect(JSON.writeValueAsString(PermissionDecision.of("Deny")), "\"Deny\"");
    thrown(
        JsonMappingException.class,
        () -> JSON.readValue("{\"suppressOutput\": \"true\"}", PreToolUseOutput.class));
  }

  private static ObjectNode request(String session, String hook, String call) {
    ObjectNode params = JSON.createObjectNode().put("sessionId", session).put("hookType", hook);
    ObjectNode input = params.putObject("input").put("sessionId", session).put("cwd", "/");
    input.put("timestamp", 1798192464468L).put("toolName", "view").put("toolCallId", call);
    input.put("error", "no such file").putObject("toolArgs").put("path", "a.txt");
    input.putObject("toolResult").put("textResultForLlm", "").put("resultType", "success");
    return params;
  }

  private static HookDispatcher.Builder recording(List<String> sent) {
    return HookDispatcher.builder()
        .onResponseSent(
            (input, context) -> note(sent, input.hookType() + " " + input.toolCallId().get()));
  }

  /** What follows completeOnTimeout runs on the timer thread that the whole JVM shares. */
  private static void aBlockedStageDelaysNoTimeout() throws Exception {
    CompletableFuture<PreToolUseOutput> gate = new CompletableFuture<>();
    HookDispatcher hooks =
        HookDispatcher.builder()
            .errorCallback(failure -> {})
            .onPreToolUse(
                (input, context) -> {
                  CompletableFuture<String> lookup = new CompletableFuture<>();
                  CompletableFuture<PreToolUseOutput> output = lookup.thenApply(it -> gate.join());
                  lookup.completeOnTimeout("default", 1, TimeUnit.MILLISECONDS);
                  return output;
                })
            .timeoutForPreToolUse(Duration.ofMillis(200))
            .build();
    HookReply reply = hooks.dispatch(request("s", "preToolUse", "c")).get(30, TimeUnit.SECONDS);
    gate.complete(null);
    expect(reply.toJson().at("/result/output/permissionDecision").asText(), "deny");
  }

  private static <T> CompletableFuture<T> note(List<String> events, String event) {
    events.add(event);
    return completedFuture(null);
  }

  private static CompletableFuture<Void> respond(HookDispatcher hooks, JsonNode params) {
    return hooks.respond(params, reply -> completedFuture(null));
  }

  private static SessionState count(SessionState state) {
    return state.toBuilder().toolCalls(state.toolCalls() + 1).build();
  }

  private static CompletableFuture<PreToolUseOutput> reportState(HookContext context) {
    return withArgs(context.state().toJson());
  }

  private static SessionState stateOf(HookDispatcher hooks, String session) {
    HookReply reply = hooks.dispatch(request(session, "preToolUse", "probe")).join();
    return SessionState.fromJson(reply.toJson().at("/result/output/modifiedArgs"));
  }

  private static CompletableFuture<PreToolUseOutput> withArgs(JsonNode args) {
    return completedFuture(PreToolUseOutput.builder().modifiedArgs(args).build());
  }

  private static CompletableFuture<PreToolUseOutput> overflow() {
    return overflow().copy();
  }

  private static JsonNode nested(int depth) {
    ArrayNode json = JSON.createArrayNode();
    for (int level = 1; level < depth; level++) {
      json = JSON.createArrayNode().add(json);
    }
    return json;
  }

  private interface Action {
    void run() throws Exception;
  }

  private static <E extends Exception> E thrown(Class<E> type, Action action) {
    try {
      action.run();
    } catch (Exception e) {
      return type.cast(e);
    }
    throw new AssertionError("expected " + type.getName());
  }

  private static void expect(Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError("expected " + expected + ", got " + actual);
    }
  }
}
