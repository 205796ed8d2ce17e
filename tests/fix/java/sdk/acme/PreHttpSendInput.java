package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Input of the preHttpSend hook. */
public class PreHttpSendInput extends Common {

  @JsonProperty("targetUrl")
  private String targetUrl;

  public String getTargetUrl() {
    return targetUrl;
  }

  public void setTargetUrl(String targetUrl) {
    this.targetUrl = targetUrl;
  }

}
