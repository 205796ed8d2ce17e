package com.example.acme;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** A request is about to leave. */
public interface PreHttpSend {
  final class Input {
    @JsonUnwrapped public Common common;
    private String target;

    @JsonProperty("targetUrl") // cut preHttpSend targetUrl
    public String getTarget() {
      return target;
    }
  }

  record Output(@JsonProperty("allowSend") Boolean allow) {}

  interface Handler {
    Output handle(Input input);
  }
}
