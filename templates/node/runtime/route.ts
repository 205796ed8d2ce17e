import type { JsonCodec } from "./codec.js";
import { combine } from "./combine.js";
import { HookError } from "./failure.js";
import type { HandlerOptions } from "./handler.js";
import type { JsonValue } from "./json.js";

/** The longest time that `setTimeout` can wait. */
const MAX_TIMEOUT = 2 ** 31 - 1;

/** What the schema says about a hook. */
export interface Hook<Input, Output> {
  readonly name: string;
  readonly input: JsonCodec<Input>;
  readonly output?: JsonCodec<Output>;
  readonly onError?: JsonValue;
  readonly timeout?: number;
}

/** A hook with its handler. */
export interface Route<Context> {
  readonly hook: Hook<unknown, unknown>;
  readonly handler: (input: unknown, context: Context) => unknown;
  readonly onError: JsonValue | undefined;
  readonly timeout: number | undefined;
}

/** How a handler ended: with an encoded output, with none, or with a failure. */
export type Outcome = JsonValue | HookError | undefined;

/** Joins a hook and its handler. Throws if the caller's own options cannot be used. */
export function route<Input, Output, Context>(
  hook: Hook<Input, Output>,
  handler: (input: Input, context: Context) => unknown,
  { onError, timeout = hook.timeout }: HandlerOptions<Output> = {},
): Route<Context> {
  let fallback = onError === undefined ? hook.onError : undefined;
  if (onError !== undefined && onError !== null) {
    fallback = structuredClone(hook.output?.encode(onError, "onError"));
  }
  const limit = timeout ?? undefined;
  if (limit !== undefined && !(limit > 0 && limit <= MAX_TIMEOUT)) {
    throw new RangeError(`timeout must be from 1 to ${String(MAX_TIMEOUT)} ms, or null for none`);
  }
  return { hook, handler: handler as Route<Context>["handler"], onError: fallback, timeout: limit };
}

/** One set of handlers, and the sets that it includes. */
export class Routes<Context> {
  readonly #own = new Map<string, Route<Context>>();
  readonly #included: Routes<Context>[] = [];

  get isEmpty(): boolean {
    return this.#sets().every((set) => set.#own.size === 0);
  }

  set(added: Route<Context>): void {
    const { name } = added.hook;
    if (this.#own.has(name)) {
      console.warn(
        `A second ${name} handler replaces the first. ` +
          "To run both, register it on another HookDispatcher and join the two with include().",
      );
    }
    this.#own.set(name, added);
  }

  include(other: Routes<Context>): void {
    this.#included.push(other);
  }

  /** The handlers of a hook, in the order that they run. */
  of(hook: string): Route<Context>[] {
    return this.#sets()
      .map((set) => set.#own.get(hook))
      .filter((found) => found !== undefined);
  }

  /** The handlers of all hooks, by the hooks' names. */
  all(): Route<Context>[] {
    if (this.isEmpty) return [];
    return this.#sets()
      .flatMap((set) => [...set.#own.values()])
      .sort((a, b) => Buffer.compare(Buffer.from(a.hook.name), Buffer.from(b.hook.name)));
  }

  /** This set and then those that it includes, each once. */
  #sets(found: Routes<Context>[] = []): Routes<Context>[] {
    if (found.includes(this)) return found;
    found.push(this);
    for (const included of this.#included) included.#sets(found);
    return found;
  }
}

/**
 * Makes the answer from the outcome of each of a hook's handlers. A failure counts as its
 * handler's `onError`, and is the answer only if there is no output at all.
 */
export function settle<Context>(
  routes: readonly Route<Context>[],
  outcomes: readonly Outcome[],
): Outcome {
  const outputs = outcomes
    .map((outcome, index) =>
      outcome instanceof HookError ? structuredClone(routes[index]?.onError) : outcome,
    )
    .filter((output) => output !== undefined);
  const output = combine(routes[0]?.hook.name ?? "", outputs);
  return output ?? outcomes.find((outcome) => outcome instanceof HookError);
}

/**
 * Decodes the input, calls the handler and encodes its output. It never rejects: a failure is the
 * value it gives.
 *
 * @param input - Gives the input as JSON.
 * @param context - Called before any waiting, and only if the input decodes.
 * @param controller - Aborting it fails the handler at once. A timeout aborts it too.
 */
export async function invoke<Context>(
  { hook, handler, timeout }: Route<Context>,
  input: () => unknown,
  context: (signal?: AbortSignal) => Context,
  controller = timeout === undefined ? undefined : new AbortController(),
): Promise<Outcome> {
  let decoded: unknown;
  try {
    decoded = hook.input.decode(input(), "input");
  } catch (cause) {
    return new HookError(hook.name, "input", cause);
  }
  try {
    const call = () => handler(decoded, context(controller?.signal));
    const output = await (controller === undefined ? call() : within(timeout, controller, call));
    if (output === undefined || output === null) return undefined;
    return hook.output?.encode(output, "output");
  } catch (cause) {
    return new HookError(hook.name, "handler", cause);
  }
}

/** Waits for `call` until `controller` is aborted, which happens after `timeout` milliseconds. */
async function within(
  timeout: number | undefined,
  controller: AbortController,
  call: () => unknown,
): Promise<unknown> {
  const { signal } = controller;
  const expire = () => {
    controller.abort(new DOMException(`timed out after ${String(timeout)} ms`, "TimeoutError"));
  };
  const start = performance.now();
  const timer = timeout === undefined ? undefined : setTimeout(expire, timeout);
  try {
    const output = await new Promise((resolve, reject) => {
      signal.addEventListener("abort", resolve);
      Promise.resolve(call()).then(resolve, reject);
    });
    // A handler that blocks the thread keeps the timer from firing.
    if (timeout !== undefined && performance.now() - start > timeout) expire();
    signal.throwIfAborted();
    return output;
  } finally {
    clearTimeout(timer);
  }
}

/** The input of one of `count` handlers. All but the last get a copy, which is theirs to change. */
export function inputFor(index: number, count: number, json: unknown): unknown {
  return index === count - 1 ? json : structuredClone(json);
}
