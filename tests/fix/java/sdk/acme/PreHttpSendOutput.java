package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Output of the preHttpSend hook. */
public class PreHttpSendOutput {

  @JsonProperty("allowSend")
  private Boolean allowSend;

  public Boolean getAllowSend() {
    return allowSend;
  }

  public void setAllowSend(Boolean allowSend) {
    this.allowSend = allowSend;
  }

}
