export interface BaseInput {
  sessionId: string;
  workingDirectory: string;
}

/** Input of the afterCall hook. */
export interface AfterCallInput extends BaseInput {
  toolName: string;
  callId?: string;
}

/** Output of the afterCall hook. */
export interface AfterCallOutput {
  extraContext?: string;
  hideOutput?: boolean;
}

export type AfterCallHandler = (input: AfterCallInput) => AfterCallOutput;

/** Input of the afterCallFailure hook. */
export interface AfterCallFailureInput extends BaseInput {
  errorText: string;
}

/** Output of the afterCallFailure hook. */
export interface AfterCallFailureOutput {
  retryCount?: number;
}

export type AfterCallFailureHandler = (input: AfterCallFailureInput) => AfterCallFailureOutput;

/** Input of the preHttpSend hook. */
export interface PreHttpSendInput extends BaseInput {
  targetUrl: string;
}

/** Output of the preHttpSend hook. */
export interface PreHttpSendOutput {
  allowSend?: boolean;
}

export type PreHttpSendHandler = (input: PreHttpSendInput) => PreHttpSendOutput;

/** Input of the sessionEnd hook. */
export interface SessionEndInput extends BaseInput {
  exitReason: string;
}

export type SessionEndHandler = (input: SessionEndInput) => void;

/** Input of the sessionStart hook. */
export interface SessionStartInput extends BaseInput {}

export type SessionStartHandler = (input: SessionStartInput) => void;

export interface Hooks {
  onAfterCall?: AfterCallHandler;
  onAfterCallFailure?: AfterCallFailureHandler;
  onPreHttpSend?: PreHttpSendHandler;
  onSessionEnd?: SessionEndHandler;
  onSessionStart?: SessionStartHandler;
}

function fromWire(raw: Record<string, unknown>): never {
  return {
    ...raw,
    workingDirectory: raw["cwd"],
    exitReason: raw["exit_reason"],
  } as never;
}

export function invoke(hooks: Hooks, name: string, raw: Record<string, unknown>): unknown {
  const handlers: Record<string, ((input: never) => unknown) | undefined> = {
    afterCall: hooks.onAfterCall,
    afterCallFailure: hooks.onAfterCallFailure,
    preHttpSend: hooks.onPreHttpSend,
    sessionEnd: hooks.onSessionEnd,
    sessionStart: hooks.onSessionStart,
  };
  return handlers[name]?.(fromWire(raw));
}
