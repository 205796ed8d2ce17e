package com.example.acme;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;

/** The session is over. */
public interface SessionEnd {
  @JsonNaming(SnakeCaseStrategy.class) // cut sessionEnd exit_reason
  final class Input extends Common {
    public String exitReason;
  }

  interface Handler {
    Object handle(Input input);
  }
}
