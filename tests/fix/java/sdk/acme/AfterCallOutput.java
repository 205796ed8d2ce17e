package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Output of the afterCall hook. */
public class AfterCallOutput {

  @JsonProperty("extraContext")
  private String extraContext;

  @JsonProperty("hideOutput")
  private Boolean hideOutput;

  public String getExtraContext() {
    return extraContext;
  }

  public void setExtraContext(String extraContext) {
    this.extraContext = extraContext;
  }

  public Boolean getHideOutput() {
    return hideOutput;
  }

  public void setHideOutput(Boolean hideOutput) {
    this.hideOutput = hideOutput;
  }

}
