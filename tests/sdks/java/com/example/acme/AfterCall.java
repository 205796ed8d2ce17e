package com.example.acme;

/** A tool ran. */
public interface AfterCall {
  // cut afterCall input
  final class Input extends Common {
    public String toolName; // cut afterCall toolName
    public String callId; // cut afterCall callId
  }

  // end cut

  // cut afterCall output
  record Output(
      String extraContext, // cut afterCall extraContext
      Boolean hideOutput) {}

  // end cut

  // cut afterCall handler
  interface Handler {
    Output handle(Input input);
  }
  // end cut
}
