import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import copilot.hooks.HookDispatcher;
import copilot.hooks.PreToolUseOutput;
import java.io.IOException;

/** A command hook that names the tool. With an argument, it does so on untyped JSON. */
final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      ObjectMapper json = new ObjectMapper();
      JsonNode tool = json.readTree(System.in).get("tool_name");
      System.out.println(json.writeValueAsString(json.createObjectNode().set("reason", tool)));
      return;
    }
    System.exit(
        HookDispatcher.builder()
            .onPreToolUseSync(input -> PreToolUseOutput.builder().reason(input.toolName()).build())
            .build()
            .run());
  }
}
