package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Input of the afterCall hook. */
public class AfterCallInput extends Common {

  @JsonProperty("toolName")
  private String toolName;

  @JsonProperty("callId")
  private String callId;

  public String getToolName() {
    return toolName;
  }

  public void setToolName(String toolName) {
    this.toolName = toolName;
  }

  public String getCallId() {
    return callId;
  }

  public void setCallId(String callId) {
    this.callId = callId;
  }

}
