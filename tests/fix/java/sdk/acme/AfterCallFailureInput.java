package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Input of the afterCallFailure hook. */
public class AfterCallFailureInput extends Common {

  @JsonProperty("errorText")
  private String errorText;

  public String getErrorText() {
    return errorText;
  }

  public void setErrorText(String errorText) {
    this.errorText = errorText;
  }

}
