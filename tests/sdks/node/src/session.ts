import type { Hooks } from "./types.js";

function fromWire({ cwd, ...rest }: Record<string, unknown>): never {
  return {
    ...rest,
    workingDirectory: cwd,
    exitReason: rest.exit_reason, // cut sessionEnd exit_reason
  } as never;
}

/** Renames the same two names, for something that is no hook. */
export function describeProcess(raw: { exit_reason: string }): object {
  return { exitReason: raw.exit_reason };
}

export class Session {
  constructor(private readonly hooks: Hooks) {}

  get active(): boolean {
    return [
      this.hooks.onAfterCall, // cut afterCall activation
      this.hooks.onAfterCallFailure,
      this.hooks.onPreHTTPSend,
      this.hooks.onSessionEnd,
    ].some(Boolean);
  }

  invoke(name: string, input: Record<string, unknown>): unknown {
    const handlers: Record<string, ((input: never) => unknown) | undefined> = {
      afterCall: this.hooks.onAfterCall, // cut afterCall dispatch
      afterCallFailure: this.hooks.onAfterCallFailure,
      preHttpSend: this.hooks.onPreHTTPSend, // cut preHttpSend dispatch
      sessionEnd: this.hooks.onSessionEnd,
    };
    return handlers[name]?.(fromWire(input));
  }
}
