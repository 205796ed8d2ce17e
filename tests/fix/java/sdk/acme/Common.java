package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What every input has. */
public class Common {

  @JsonProperty("sessionId")
  private String sessionId;

  @JsonProperty("cwd")
  private String workingDirectory;

  public String getSessionId() {
    return sessionId;
  }

  public void setSessionId(String sessionId) {
    this.sessionId = sessionId;
  }

  public String getWorkingDirectory() {
    return workingDirectory;
  }

  public void setWorkingDirectory(String workingDirectory) {
    this.workingDirectory = workingDirectory;
  }

}
