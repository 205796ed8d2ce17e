import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import copilot.hooks.HookContext;
import copilot.hooks.HookDispatcher;
import copilot.hooks.HookJson;
import copilot.hooks.PermissionDecision;
import copilot.hooks.PreMcpToolCallOutput;
import copilot.hooks.PreToolUseInput;
import copilot.hooks.PreToolUseOutput;
import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Joins a guard with a logger, limits its time, rewrites arguments and tests a handler. */
final class Main {
  private static final ObjectMapper JSON = new ObjectMapper();

  record BashArgs(String command, String shell) {}

  private Main() {}

  static PreToolUseOutput guard(PreToolUseInput input, HookContext context) {
    BashArgs args = HookJson.readAs(input.toolArgs(), BashArgs.class);
    if (args.command().startsWith("rm ")) {
      return PreToolUseOutput.builder().permissionDecision(PermissionDecision.DENY).build();
    }
    JsonNode changed =
        HookJson.overlay(input.toolArgs(), new BashArgs("nice " + args.command(), null));
    return PreToolUseOutput.builder().modifiedArgs(changed).build();
  }

  public static void main(String[] args) throws Exception {
    // First, since a thread inherits only as it starts.
    aTimedHandlerInheritsNoThreadLocal();
    aTestCallsAHandler();
    aMapIsReadAsAnObject();
    aDecimalKeepsItsDigits();
    aNullablePropertyIsWrittenAsItsValue();
    aPathGoesBackAsItArrived();
    onlyAChangedPathIsWrittenAnew();
    aComponentForOtherPropertiesIsNotRequired();
    aMissingNodeIsRefused();
    aLoggerDoesNotUndoAGuard();
    aFutureThatHangsIsCancelledAndDenies();
    aThreadThatBlocksIsInterruptedAndDenies();
    aSetHandsItsTimeoutDownButLiftsNone();
    aSecondHandlerReplacesTheFirst();
  }

  static void aTestCallsAHandler() {
    HookContext context = new HookContext("test");
    expect(context.sessionId(), "test");
    expect(
        guard(PreToolUseInput.fromJson(event("ls")), context).modifiedArgs().orElseThrow(),
        JSON.valueToTree(Map.of("command", "nice ls", "description", "kept")));
  }

  static void aMapIsReadAsAnObject() {
    Map<String, JsonNode> map = HookJson.toMap(event("ls").get("toolArgs"));
    expect(HookJson.readAs(HookJson.fromMap(map), BashArgs.class), new BashArgs("ls", "sh"));
  }

  static void aNullablePropertyIsWrittenAsItsValue() {
    var set = PreMcpToolCallOutput.builder().metaToUse(Map.of()).build().metaToUse();
    var absent = PreMcpToolCallOutput.builder().build().metaToUse();
    JsonNode original = JSON.valueToTree(Map.of("absent", 1));
    expect(
        HookJson.overlay(original, Map.of("set", set, "absent", absent)),
        JSON.valueToTree(Map.of("set", Map.of())));
  }

  static void aDecimalKeepsItsDigits() {
    var changed = HookJson.overlay(JSON.nullNode(), Map.of("limit", new BigDecimal("100")));
    expect(changed.toString(), "{\"limit\":100}");
  }

  static void aPathGoesBackAsItArrived() {
    record Copy(Path from, File to) {}
    String colon = File.separatorChar == '/' ? "file:a" : "C:a";
    for (String name : List.of("a b.txt", colon, "src/", "a//b", "")) {
      JsonNode given = JSON.valueToTree(Map.of("from", name, "to", name));
      Copy copy = HookJson.readAs(given, Copy.class);
      expect(copy, new Copy(Path.of(name), new File(name)));
      expect(HookJson.overlay(given, copy), given);
    }
  }

  static void onlyAChangedPathIsWrittenAnew() {
    record Sync(List<Path> from, File to) {}
    JsonNode given = JSON.valueToTree(Map.of("from", List.of("a/", "b/"), "to", "c/"));
    Sync changed = new Sync(List.of(Path.of("a"), Path.of("x"), Path.of("y")), new File("z"));
    JsonNode expected = JSON.valueToTree(Map.of("from", List.of("a/", "x", "y"), "to", "z"));
    expect(HookJson.overlay(given, changed), expected);
  }

  static void aComponentForOtherPropertiesIsNotRequired() {
    record Open(String path, @JsonAnySetter Map<String, Object> rest) {}
    expect(HookJson.readAs(JSON.valueToTree(Map.of("path", "a")), Open.class).path(), "a");
  }

  static void aMissingNodeIsRefused() {
    try {
      HookJson.readAs(event("ls").path("options"), BashArgs.class);
    } catch (IllegalArgumentException expected) {
      return;
    }
    throw new AssertionError("a missing node was read");
  }

  static void aLoggerDoesNotUndoAGuard() {
    List<String> logged = new ArrayList<>();
    HookDispatcher.Builder audit =
        HookDispatcher.builder()
            .onPreToolUseSync(
                (input, context) -> {
                  logged.add(input.toolName());
                  return null;
                },
                null)
            // Without a timeout, a logger that hangs would hold back the deny.
            .timeoutForPreToolUse(Duration.ofSeconds(5))
            .onResponseSentSync((input, context) -> logged.add("sent"));
    HookDispatcher.Builder hooks =
        HookDispatcher.builder().onPreToolUseSync(Main::guard).include(audit);
    expect(decision(hooks, "rm -rf /"), "deny");
    expect(logged, List.of("bash", "sent"));
  }

  static void aFutureThatHangsIsCancelledAndDenies() throws Exception {
    CompletableFuture<PreToolUseOutput> never = new CompletableFuture<>();
    expect(decision(limited().onPreToolUse((input, context) -> never), "ls"), "deny");
    expect(never.handle((output, failure) -> never.isCancelled()).get(1, TimeUnit.MINUTES), true);
  }

  static void aThreadThatBlocksIsInterruptedAndDenies() throws Exception {
    CountDownLatch interrupted = new CountDownLatch(1);
    HookDispatcher.Builder hooks =
        limited()
            .onPreToolUseSync(
                (input, context) -> {
                  try {
                    new CountDownLatch(1).await();
                  } catch (InterruptedException e) {
                    interrupted.countDown();
                  }
                  return null;
                });
    expect(decision(hooks, "ls"), "deny");
    expect(interrupted.await(1, TimeUnit.MINUTES), true);
  }

  static void aTimedHandlerInheritsNoThreadLocal() {
    ThreadLocal<String> user = new InheritableThreadLocal<>();
    user.set("the first request's");
    List<String> seen = new ArrayList<>();
    HookDispatcher.Builder hooks =
        HookDispatcher.builder()
            .timeoutForPreToolUse(Duration.ofMinutes(1))
            .onPreToolUseSync(
                (input, context) -> {
                  seen.add(String.valueOf(user.get()));
                  return null;
                });
    decision(hooks, "ls");
    expect(seen, List.of("null"));
  }

  static void aSetHandsItsTimeoutDownButLiftsNone() {
    HookDispatcher.Builder slow =
        HookDispatcher.builder()
            .onPreToolUseSync(
                (input, context) -> {
                  Thread.sleep(1000);
                  return null;
                });
    HookDispatcher.Builder hooks =
        limited().include(HookDispatcher.builder().include(slow).timeoutForPreToolUse(null));
    expect(decision(hooks, "ls"), "deny");
    slow.timeoutForPreToolUse(null);
    expect(decision(hooks, "ls"), "");
  }

  static void aSecondHandlerReplacesTheFirst() {
    HookDispatcher.Builder first = HookDispatcher.builder().onPreToolUseSync(Main::guard);
    expect(decision(first.onPreToolUseSync((input, context) -> null), "rm -rf /"), "");
  }

  private static HookDispatcher.Builder limited() {
    return HookDispatcher.builder()
        .timeoutForPreToolUse(Duration.ofMillis(20))
        .errorCallback(failure -> {});
  }

  private static JsonNode event(String command) {
    ObjectNode event =
        JSON.valueToTree(Map.of("sessionId", "s", "timestamp", 0, "cwd", "/", "toolName", "bash"));
    event.putObject("toolArgs").put("command", command).put("shell", "sh").put("description", "kept");
    return event;
  }

  private static String decision(HookDispatcher.Builder hooks, String command) {
    JsonNode params =
        JSON.valueToTree(
            Map.of("sessionId", "s", "hookType", "preToolUse", "input", event(command)));
    var reply = hooks.build().dispatch(params).join();
    reply.markSent().join();
    return reply.result().orElseThrow().at("/output/permissionDecision").asText();
  }

  private static void expect(Object actual, Object expected) {
    if (!actual.equals(expected)) {
      throw new AssertionError("expected " + expected + ", got " + actual);
    }
  }
}
