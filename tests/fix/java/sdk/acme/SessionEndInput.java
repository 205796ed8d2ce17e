package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Input of the sessionEnd hook. */
public class SessionEndInput extends Common {

  @JsonProperty("exit_reason")
  private String exitReason;

  public String getExitReason() {
    return exitReason;
  }

  public void setExitReason(String exitReason) {
    this.exitReason = exitReason;
  }

}
