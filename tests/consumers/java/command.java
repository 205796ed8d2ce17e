import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import copilot.hooks.Decision;
import copilot.hooks.HookDispatcher;
import copilot.hooks.HookJson;
import copilot.hooks.PreToolUseInput;
import copilot.hooks.PreToolUseOutput;
import java.time.Duration;

/** A command hook whose tool arguments are optional. With an argument, its guard has little time. */
final class Main {
  record FileArgs(String filePath, @JsonSetter(nulls = Nulls.SET) Integer limit) {}

  /** Without a limit, its message cannot be made. */
  static final class LimitException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final Integer limit;

    LimitException(Integer limit) {
      this.limit = limit;
    }

    @Override
    public String getMessage() {
      return "at most " + (limit - 1);
    }
  }

  private Main() {}

  static PreToolUseOutput guard(PreToolUseInput input) throws InterruptedException {
    FileArgs args = HookJson.readAs(input.toolArgs(), FileArgs.class);
    if ("secret".equals(args.filePath())) {
      return PreToolUseOutput.builder().decision(Decision.DENY).build();
    }
    if ("old".equals(args.filePath())) {
      var changed = HookJson.overlay(input.toolArgs(), new FileArgs("new", args.limit()));
      return PreToolUseOutput.builder().modifiedArgs(changed).build();
    }
    if ("broken error".equals(args.filePath())) {
      throw new LimitException(args.limit());
    }
    if ("slow".equals(args.filePath())) {
      Thread.sleep(Long.MAX_VALUE);
    }
    return null;
  }

  public static void main(String[] args) {
    HookDispatcher.Builder hooks =
        HookDispatcher.builder()
            .include(HookDispatcher.builder().onPreToolUseSync(Main::guard))
            .timeoutForPreToolUse(args.length > 0 ? Duration.ofMillis(20) : null);
    int status = hooks.build().run();
    System.out.println("late");
    System.exit(status);
  }
}
