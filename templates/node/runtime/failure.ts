/** A request could not be answered as its handler meant to. `cause` is what was thrown. */
export class HookError extends Error {
  override readonly name = "HookError";
  /** The wire name of the hook, unless the request named none. */
  readonly hookType: string | undefined;
  /** Whether the request was at fault, or the handler and its output. */
  readonly kind: "input" | "handler";

  constructor(hookType: string | undefined, kind: "input" | "handler", cause: unknown) {
    const what = kind === "input" ? "invalid request" : "handler failed";
    super(`${hookType === undefined ? "" : `${hookType}: `}${what}: ${describe(cause)}`, { cause });
    this.hookType = hookType;
    this.kind = kind;
  }
}

/** How to set up a dispatcher. */
export interface DispatcherOptions {
  /**
   * Hears of every failure once, also when `onError` answers it. By default failures are logged
   * to stderr. Whatever it throws or rejects with is logged, and changes no answer.
   */
  readonly onFailure?: ((error: HookError) => unknown) | undefined;
}

/** Calls the error callback without waiting for it, and contains its own failure. */
export function report(onFailure: (error: HookError) => unknown, error: HookError): void {
  new Promise((resolve) => {
    resolve(onFailure(error));
  }).catch((thrown: unknown) => {
    log(`onFailure failed (${describe(thrown)}) on: ${error.message}`);
  });
}

interface Emitter {
  on(event: "error", listener: () => void): Emitter;
  off(event: "error", listener: () => void): Emitter;
}

const ignore = () => undefined;

/** Logs to stderr. Without a listener, a write to one that is full or unread would end the process. */
export function log(message: unknown): void {
  // A worker of another runtime has no `process`.
  const { process } = globalThis as { process?: { stderr?: Emitter } };
  process?.stderr?.off("error", ignore).on("error", ignore);
  console.error(message);
}

function describe(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? (thrown.message as unknown) : thrown);
  } catch {
    return "a value that cannot be shown as text";
  }
}
