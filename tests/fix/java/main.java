import acme.*;
import com.fasterxml.jackson.databind.ObjectMapper;

public final class Main {
  private static void show(Common input, String... own) {
    System.out.println(
        input.getSessionId() + " " + input.getWorkingDirectory() + " " + String.join(" ", own));
  }

  public static void main(String[] args) throws Exception {
    Hooks hooks = new Hooks();
    hooks.setOnAfterCall(
        input -> {
          show(input, input.getToolName(), input.getCallId());
          AfterCallOutput output = new AfterCallOutput();
          output.setExtraContext("more");
          output.setHideOutput(true);
          return output;
        });
    hooks.setOnAfterCallFailure(
        input -> {
          show(input, input.getErrorText());
          AfterCallFailureOutput output = new AfterCallFailureOutput();
          output.setRetryCount(2L);
          return output;
        });
    hooks.setOnPreHttpSend(
        input -> {
          show(input, input.getTargetUrl());
          PreHttpSendOutput output = new PreHttpSendOutput();
          output.setAllowSend(true);
          return output;
        });
    hooks.setOnSessionEnd(
        input -> {
          show(input, input.getExitReason());
          return null;
        });
    System.out.println(new ObjectMapper().writeValueAsString(hooks.invoke(args[0], args[1])));
  }
}
