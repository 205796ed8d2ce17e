package acme;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.function.Function;

/** The handlers of a session. */
public final class Hooks {
  private final ObjectMapper mapper = new ObjectMapper();
  private Function<AfterCallInput, AfterCallOutput> onAfterCall;
  private Function<AfterCallFailureInput, AfterCallFailureOutput> onAfterCallFailure;
  private Function<PreHttpSendInput, PreHttpSendOutput> onPreHttpSend;
  private Function<SessionEndInput, Object> onSessionEnd;
  private Function<SessionStartInput, Object> onSessionStart;

  public void setOnAfterCall(Function<AfterCallInput, AfterCallOutput> handler) {
    onAfterCall = handler;
  }

  public void setOnAfterCallFailure(Function<AfterCallFailureInput, AfterCallFailureOutput> handler) {
    onAfterCallFailure = handler;
  }

  public void setOnPreHttpSend(Function<PreHttpSendInput, PreHttpSendOutput> handler) {
    onPreHttpSend = handler;
  }

  public void setOnSessionEnd(Function<SessionEndInput, Object> handler) {
    onSessionEnd = handler;
  }

  public void setOnSessionStart(Function<SessionStartInput, Object> handler) {
    onSessionStart = handler;
  }

  public Object invoke(String name, String input) throws IOException {
    return switch (name) {
      case "afterCall" -> onAfterCall.apply(mapper.readValue(input, AfterCallInput.class));
      case "afterCallFailure" -> onAfterCallFailure.apply(mapper.readValue(input, AfterCallFailureInput.class));
      case "preHttpSend" -> onPreHttpSend.apply(mapper.readValue(input, PreHttpSendInput.class));
      case "sessionEnd" -> onSessionEnd.apply(mapper.readValue(input, SessionEndInput.class));
      case "sessionStart" -> onSessionStart.apply(mapper.readValue(input, SessionStartInput.class));
      default -> null;
    };
  }
}
