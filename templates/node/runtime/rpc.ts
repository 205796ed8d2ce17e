import { fieldsOf, type JsonCodec } from "./codec.js";
import { HookError, report, type DispatcherOptions } from "./failure.js";
import type { HandlerOptions } from "./handler.js";
import type { JsonValue } from "./json.js";
import { invoke, route, type Hook, type Route } from "./route.js";
import { TextStore, type StateStore } from "./state.js";
import { CodecError, MISSING, own, put, stringAt, Walk, type Field } from "./walk.js";

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

/** What a handler gets beside its input. */
export interface Context<State> {
  /** The session that the request's envelope names, which is the one that owns `state`. */
  readonly sessionId: string;
  readonly state: StateStore<State>;
}

/** The `result` or the `error` of a JSON-RPC response. */
export type HookResponse =
  | { readonly result: { readonly output?: JsonValue }; readonly error?: undefined }
  | {
      readonly error: { readonly code: number; readonly message: string };
      readonly result?: undefined;
    };

/** A response that is still to be written. */
export type HookReply = HookResponse & {
  /**
   * Call it once the response has been written. After a result, the first call fires the hooks
   * that follow a reply. It resolves when they have run, and never rejects.
   */
  readonly markSent: () => Promise<void>;
};

/** Routes requests to handlers, and keeps the state of each session. It owns no transport. */
export abstract class Dispatcher<State> {
  readonly #routes = new Map<string, Route<Context<State>>>();
  readonly #sessions = new Map<string, Context<State>>();
  readonly #newStore: () => StateStore<State>;
  readonly #onFailure: (error: HookError) => unknown;
  /** The handlers that run after a reply has been written, in the order of their hooks' names. */
  #listeners: readonly Route<Context<State>>[] = [];

  protected constructor(state: JsonCodec<State>, initial: JsonValue, options: DispatcherOptions) {
    const text = JSON.stringify(initial);
    this.#newStore = () => new TextStore(state, text);
    this.#onFailure = options.onFailure ?? console.error;
  }

  /** Whether any handler is registered. Tell the runtime when a session is created or resumed. */
  get hasHooks(): boolean {
    return this.#routes.size > 0 || this.#listeners.length > 0;
  }

  /** How many sessions hold state. */
  get sessionCount(): number {
    return this.#sessions.size;
  }

  /** Frees a session's state. Handlers that are still running go on with a state that is not kept. */
  closeSession(sessionId: string): void {
    this.#sessions.delete(sessionId);
  }

  /**
   * Answers a request, writes the response, and then fires the hooks that follow a reply.
   *
   * @param params - The request's parsed `params`.
   * @param write - Sends the response. If it fails, so does `respond`, and nothing fires.
   */
  async respond(params: unknown, write: (response: HookResponse) => unknown): Promise<void> {
    const { markSent, ...response } = await this.dispatch(params);
    await write(response);
    await markSent();
  }

  /**
   * Answers a request, for a host whose RPC library does the writing. It never rejects.
   *
   * @param params - The request's parsed `params`.
   */
  async dispatch(params: unknown): Promise<HookReply> {
    let found: Route<Context<State>> | undefined;
    let context: Context<State> | undefined;
    let outcome: JsonValue | HookError | undefined;
    try {
      const walk = new Walk("params");
      found = this.#routes.get(stringAt(params, "hookType", walk));
      if (found === undefined) return this.#succeed(undefined, params);
      const sessionId = stringAt(params, "sessionId", walk);
      const input = own(params, "input");
      if (input === undefined) throw walk.error(MISSING, "input");
      // The session may be closed while this waits, and nothing after that may open it again.
      if (found.onError !== undefined) context = this.#listenerContext(params);
      outcome = await invoke(found, input, () => (context = this.#open(sessionId)));
    } catch (cause) {
      outcome = new HookError(found?.hook.name, "input", cause);
    }
    if (!(outcome instanceof HookError)) return this.#succeed(outcome, params, context);
    if (found?.onError === undefined) return this.#fail(outcome);
    report(this.#onFailure, outcome);
    return this.#succeed(structuredClone(found.onError), params, context);
  }

  /** Sets the handler of a hook that the runtime calls. */
  protected handle<Input, Output>(
    hook: Hook<Input, Output>,
    handler: (input: Input, context: Context<State>) => unknown,
    options?: HandlerOptions<Output>,
  ): this {
    this.#routes.set(hook.name, route(hook, handler, options));
    return this;
  }

  /** Sets the handler of a hook that follows a reply. */
  protected listen<Input>(
    hook: Hook<Input, never>,
    handler: (input: Input, context: Context<State>) => unknown,
  ): this {
    const others = this.#listeners.filter((listener) => listener.hook.name !== hook.name);
    this.#listeners = [...others, route(hook, handler)].sort((a, b) =>
      Buffer.compare(Buffer.from(a.hook.name), Buffer.from(b.hook.name)),
    );
    return this;
  }

  #open(sessionId: string): Context<State> {
    let context = this.#sessions.get(sessionId);
    if (context === undefined) {
      context = { sessionId, state: this.#newStore() };
      this.#sessions.set(sessionId, context);
    }
    return context;
  }

  /** Opens the request's session if a listener is going to need it. */
  #listenerContext(params: unknown): Context<State> | undefined {
    if (this.#listeners.length === 0) return undefined;
    const sessionId = own(params, "sessionId");
    return typeof sessionId === "string" ? this.#open(sessionId) : undefined;
  }

  #fail(error: HookError): HookReply {
    report(this.#onFailure, error);
    const code = error.kind === "input" ? INVALID_PARAMS : INTERNAL_ERROR;
    return { error: { code, message: error.message }, markSent: () => Promise.resolve() };
  }

  #succeed(
    output: JsonValue | undefined,
    params: unknown,
    context = this.#listenerContext(params),
  ): HookReply {
    // A reply fires the listeners that were registered when it was made.
    const listeners = this.#listeners;
    let fired: Promise<void> | undefined;
    return {
      result: output === undefined ? {} : { output },
      markSent: () => (fired ??= this.#fire(listeners, params, context)),
    };
  }

  async #fire(
    listeners: readonly Route<Context<State>>[],
    params: unknown,
    context: Context<State> = { sessionId: "", state: this.#newStore() },
  ): Promise<void> {
    for (const listener of listeners) {
      const input = copyFields(fieldsOf(listener.hook.input), params);
      const outcome = await invoke(listener, input, () => context);
      if (outcome instanceof HookError) report(this.#onFailure, outcome);
    }
  }
}

/** Takes each field from the envelope, else from its input. An optional one must fit its type. */
function copyFields(fields: readonly Field[], params: unknown): unknown {
  const json = {};
  for (const { wire, shape, required } of fields) {
    const value = own(own(params, wire) === undefined ? own(params, "input") : params, wire);
    if (value === undefined) continue;
    if (required || !(new Walk(wire).attempt(shape.read, value) instanceof CodecError)) {
      put(json, wire, value);
    }
  }
  return json;
}
