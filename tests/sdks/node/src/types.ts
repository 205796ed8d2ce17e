import type { BaseInput } from "./base.js";

// cut afterCall input
export interface AfterCallHookInput extends BaseInput {
  toolName: string; // cut afterCall toolName
  callId?: string; // cut afterCall callId
}
// end cut

// cut afterCall output
export type AfterCallHookOutput = {
  extraContext?: string; // cut afterCall extraContext
  hideOutput?: boolean;
};
// end cut

export type AfterCallFailureHookInput = BaseInput & { errorText: string };
export type AfterCallFailureHookOutput = { retryCount?: number };
export type PreHTTPSendHookInput = Readonly<BaseInput> & { targetUrl: string }; // cut preHttpSend input
export type PreHTTPSendHookOutput = { allowSend?: boolean };

export interface SessionEndHookInput extends BaseInput {
  exitReason: string;
}

type Handler<I, O> = (input: I) => O | Promise<O>;

export type AfterCallHandler = Handler<AfterCallHookInput, AfterCallHookOutput>; // cut afterCall handler
export type AfterCallFailureHandler = Handler<
  AfterCallFailureHookInput,
  AfterCallFailureHookOutput
>;
export type PreHTTPSendHandler = Handler<
  PreHTTPSendHookInput,
  PreHTTPSendHookOutput
>;
export type SessionEndHandler = Handler<SessionEndHookInput, void>;

export interface Hooks {
  onAfterCall?: AfterCallHandler; // cut afterCall registration
  onAfterCallFailure?: AfterCallFailureHandler;
  onPreHTTPSend?: PreHTTPSendHandler;
  onSessionEnd?: SessionEndHandler;
}
