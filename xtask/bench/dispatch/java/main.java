import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import copilot.hooks.HookDispatcher;
import copilot.hooks.PostToolUseOutput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Times typed dispatch against an untyped parse and print, for each file of params. */
final class Main {
  private static final long ROUND_NANOS = 1_000_000L;
  private static final long MEASURED_NANOS = 2_000_000_000L;

  /** Counted in work and not in time, so that a busy machine too gets to optimized code. */
  private static final long WARM_UP_CHARS = 60_000_000L;

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Keeps the compiler from dropping the work. */
  private static volatile String sink;

  private Main() {}

  public static void main(String[] files) throws Exception {
    HookDispatcher hooks =
        HookDispatcher.builder()
            .onPostToolUse(
                (input, context) ->
                    CompletableFuture.completedFuture(
                        PostToolUseOutput.builder().modifiedResult(input.toolResult()).build()))
            .build();
    for (String file : files) {
      String text = Files.readString(Path.of(file));
      Callable<String> untyped = () -> JSON.writeValueAsString(JSON.readTree(text));
      Callable<String> typed =
          () -> JSON.writeValueAsString(hooks.dispatch(JSON.readTree(text)).join().toJson());

      JsonNode echoed = JSON.readTree(typed.call()).at("/result/output/modifiedResult");
      if (!echoed.equals(JSON.readTree(text).at("/input/toolResult"))) {
        throw new AssertionError("the reply to " + file + " does not hold its toolResult");
      }

      for (long chars = 0; chars < WARM_UP_CHARS; chars += text.length()) {
        sink = typed.call();
        sink = untyped.call();
      }
      long bestTyped = Long.MAX_VALUE;
      long bestUntyped = Long.MAX_VALUE;
      for (long start = System.nanoTime(); System.nanoTime() - start < MEASURED_NANOS; ) {
        bestTyped = Math.min(bestTyped, time(typed));
        bestUntyped = Math.min(bestUntyped, time(untyped));
      }
      System.out.println("{\"typed\": " + bestTyped + ", \"untyped\": " + bestUntyped + "}");
    }
  }

  /** The mean time of one call, over one round. */
  private static long time(Callable<String> work) throws Exception {
    long start = System.nanoTime();
    long calls = 0;
    long elapsed;
    do {
      sink = work.call();
      calls++;
      elapsed = System.nanoTime() - start;
    } while (elapsed < ROUND_NANOS);
    return elapsed / calls;
  }
}
