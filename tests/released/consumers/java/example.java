import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import copilot.hooks.HookContext;
import copilot.hooks.HookDispatcher;
import copilot.hooks.PermissionDecision;
import copilot.hooks.PostToolUseFailureInput;
import copilot.hooks.PostToolUseFailureOutput;
import copilot.hooks.PreToolUseInput;
import copilot.hooks.PreToolUseOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A circuit breaker: a tool that has failed twice in a session is denied from then on. */
final class Main {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Main() {}

  static CompletableFuture<PreToolUseOutput> guard(PreToolUseInput input, HookContext context) {
    if (context.state().toolFailures().getOrDefault(input.toolName(), 0L) < 2) {
      return completedFuture(null);
    }
    return completedFuture(
        PreToolUseOutput.builder()
            .permissionDecision(PermissionDecision.DENY)
            .permissionDecisionReason(input.toolName() + " keeps failing.")
            .build());
  }

  static CompletableFuture<PostToolUseFailureOutput> countFailure(
      PostToolUseFailureInput input, HookContext context) {
    context.updateState(
        state -> {
          Map<String, Long> failures = new HashMap<>(state.toolFailures());
          failures.merge(input.toolName(), 1L, Long::sum);
          return state.toBuilder().toolFailures(failures).build();
        });
    return completedFuture(
        PostToolUseFailureOutput.builder().additionalContext("Failed: " + input.error()).build());
  }

  public static void main(String[] args) throws IOException {
    List<String> answered = new ArrayList<>();
    HookDispatcher hooks =
        HookDispatcher.builder()
            .onPreToolUse(Main::guard)
            .onPostToolUseFailure(Main::countFailure)
            .onResponseSent(
                (input, context) -> {
                  answered.add(input.hookType() + " " + input.toolCallId().orElse("?"));
                  return completedFuture(null);
                })
            .build();
    expect(hooks.hasHooks(), true);

    String call =
        """
        {"sessionId": "s1", "hookType": "preToolUse", "input": {
          "sessionId": "s1", "timestamp": 1798192464468, "cwd": "/project",
          "toolName": "view", "toolArgs": {"path": "a.txt"}, "toolCallId": "call-1"}}""";
    String failure =
        """
        {"sessionId": "s1", "hookType": "postToolUseFailure", "input": {
          "sessionId": "s1", "timestamp": 1798192464474.0, "cwd": "/project",
          "toolName": "view", "toolArgs": {"path": "a.txt"}, "toolCallId": "call-1",
          "error": "no such file"}}""";
    String advice =
        """
        {"output": {"additionalContext": "Failed: no such file"}}""";
    String denial =
        """
        {"output": {
          "permissionDecision": "deny", "permissionDecisionReason": "view keeps failing."}}""";

    exchange(hooks, call, "{}");
    exchange(hooks, failure, advice);
    expect(answered, List.of("preToolUse call-1", "postToolUseFailure call-1"));
    exchange(hooks, failure, advice);
    exchange(hooks, call, denial);

    hooks.closeSession("s1");
    exchange(hooks, call, "{}");
    System.out.println("ok");
  }

  /** Plays the host, which would write each reply to its connection. */
  private static void exchange(HookDispatcher hooks, String params, String result)
      throws IOException {
    List<JsonNode> wire = new ArrayList<>();
    hooks
        .respond(
            JSON.readTree(params),
            reply -> CompletableFuture.runAsync(() -> wire.add(reply.result().orElseThrow())))
        .join();
    expect(wire, List.of(JSON.readTree(result)));
  }

  private static void expect(Object actual, Object expected) {
    if (!actual.equals(expected)) {
      throw new AssertionError("expected " + expected + ", got " + actual);
    }
  }
}
