package acme;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Output of the afterCallFailure hook. */
public class AfterCallFailureOutput {

  @JsonProperty("retryCount")
  private Long retryCount;

  public Long getRetryCount() {
    return retryCount;
  }

  public void setRetryCount(Long retryCount) {
    this.retryCount = retryCount;
  }

}
