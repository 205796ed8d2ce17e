package com.example.acme;

import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The handlers of a session. */
public final class Hooks {
  private AfterCall.Handler afterCall; // cut afterCall registration
  private AfterCallFailure.Handler afterCallFailure;
  private PreHttpSend.Handler preHttpSend;
  private SessionEnd.Handler sessionEnd;

  // cut afterCall registration
  public void onAfterCall(AfterCall.Handler handler) {
    afterCall = handler;
  }

  // end cut

  public void onAfterCallFailure(AfterCallFailure.Handler handler) {
    afterCallFailure = handler;
  }

  public void onPreHttpSend(PreHttpSend.Handler handler) {
    preHttpSend = handler;
  }

  public void onSessionEnd(SessionEnd.Handler handler) {
    sessionEnd = handler;
  }

  boolean hasHooks() {
    return Stream.of(
            afterCall, // cut afterCall activation
            afterCallFailure,
            preHttpSend,
            sessionEnd)
        .anyMatch(Objects::nonNull);
  }

  Object invoke(String name, Function<Class<?>, Object> read) {
    return switch (name) {
      // cut afterCall dispatch
      case "afterCall" -> afterCall.handle((AfterCall.Input) read.apply(AfterCall.Input.class));
      // end cut
      case "afterCallFailure" ->
          afterCallFailure.handle(
              (AfterCallFailure.Input) read.apply(AfterCallFailure.Input.class));
      case "preHttpSend" ->
          preHttpSend.handle((PreHttpSend.Input) read.apply(PreHttpSend.Input.class));
      case "sessionEnd" -> sessionEnd.handle((SessionEnd.Input) read.apply(SessionEnd.Input.class));
      default -> null;
    };
  }
}
