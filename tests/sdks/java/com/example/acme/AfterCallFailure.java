package com.example.acme;

/** A tool failed. */
public interface AfterCallFailure {
  final class Input extends Common {
    public String errorText;
  }

  record Output(Integer retryCount) {}

  interface Handler {
    Output handle(Input input);
  }
}
