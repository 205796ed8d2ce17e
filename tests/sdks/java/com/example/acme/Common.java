package com.example.acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What every input has. */
public class Common {
  @JsonProperty("sessionId")
  public String sessionId;

  @JsonProperty("cwd")
  public String workingDirectory;
}
