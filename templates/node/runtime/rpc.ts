import { fieldsOf, type JsonCodec } from "./codec.js";
import { HookError, log, report, type DispatcherOptions } from "./failure.js";
import type { HandlerOptions, ListenerOptions } from "./handler.js";
import type { JsonValue } from "./json.js";
import {
  inputFor,
  invoke,
  route,
  Routes,
  settle,
  type Hook,
  type Outcome,
  type Route,
} from "./route.js";
import { TextStore, type StateStore } from "./state.js";
import { CodecError, MISSING, own, put, stringAt, Walk, type Field } from "./walk.js";

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

/** What a handler gets beside its input. */
export interface Context<State> {
  /** The session that the request's envelope names, which is the one that owns `state`. */
  readonly sessionId: string;
  readonly state: StateStore<State>;
  /**
   * Aborted when the handler runs out of time. A dispatcher always sets it; it is optional so that
   * a test can leave it out.
   */
  readonly signal?: AbortSignal;
}

type Session<State> = Required<Context<State>>;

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
  readonly #routes = new Routes<Session<State>>();
  /** The handlers that run after a reply has been written. */
  readonly #listeners = new Routes<Session<State>>();
  readonly #sessions = new Map<string, Session<State>>();
  readonly #newStore: () => StateStore<State>;
  readonly #onFailure: (error: HookError) => unknown;

  protected constructor(state: JsonCodec<State>, initial: JsonValue, options: DispatcherOptions) {
    const text = JSON.stringify(initial);
    this.#newStore = () => new TextStore(state, text);
    this.#onFailure = options.onFailure ?? log;
  }

  /** Whether any handler is registered. Tell the runtime when a session is created or resumed. */
  get hasHooks(): boolean {
    return !this.#routes.isEmpty || !this.#listeners.isEmpty;
  }

  /** How many sessions hold state. */
  get sessionCount(): number {
    return this.#sessions.size;
  }

  /**
   * Joins other sets of handlers to this one. For each hook, this dispatcher's own handler runs
   * first, then theirs in order, and the outputs are combined. They use this dispatcher's sessions
   * and its `onFailure`. A handler that they get later counts too.
   */
  include(...others: Dispatcher<State>[]): this {
    for (const other of others) {
      this.#routes.include(other.#routes);
      this.#listeners.include(other.#listeners);
    }
    return this;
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
    let routes: Route<Session<State>>[];
    try {
      routes = this.#routes.of(stringAt(params, "hookType", new Walk("params")));
    } catch (cause) {
      const error = new HookError(undefined, "input", cause);
      report(this.#onFailure, error);
      return refusal(error);
    }
    // The session may be closed while this waits, and nothing after that may open it again.
    const answered = routes.length === 0 || routes.some(({ onError }) => onError !== undefined);
    let session = answered && !this.#listeners.isEmpty ? this.#sessionOf(params) : undefined;
    const context = (signal?: AbortSignal) =>
      withSignal((session ??= this.#sessionOf(params)), signal);
    const outcomes: Outcome[] = [];
    const readers = routes.length + (this.#listenersShare(own(params, "input")) ? 1 : 0);
    for (const [index, next] of routes.entries()) {
      const input = () => inputFor(index, readers, inputOf(params));
      const outcome = await invoke(next, input, context);
      if (outcome instanceof HookError) report(this.#onFailure, outcome);
      outcomes.push(outcome);
    }
    const answer = settle(routes, outcomes);
    if (answer instanceof HookError) return refusal(answer);
    // A reply fires the listeners that were registered when it was made.
    const listeners = this.#listeners.all();
    let fired: Promise<void> | undefined;
    return {
      result: answer === undefined ? {} : { output: answer },
      markSent: () => (fired ??= this.#fire(listeners, params, session)),
    };
  }

  /** Sets the handler of a hook that the runtime calls. */
  protected handle<Input, Output>(
    hook: Hook<Input, Output>,
    handler: (input: Input, context: Session<State>) => unknown,
    options?: HandlerOptions<Output>,
  ): this {
    this.#routes.set(route(hook, handler, options));
    return this;
  }

  /** Sets the handler of a hook that follows a reply. */
  protected listen<Input>(
    hook: Hook<Input, never>,
    handler: (input: Input, context: Session<State>) => unknown,
    options?: ListenerOptions,
  ): this {
    this.#listeners.set(route(hook, handler, options));
    return this;
  }

  /** Whether a listener reads a part of `input` that a handler could change before it. */
  #listenersShare(input: unknown): boolean {
    const isShared = ({ wire }: Field) => typeof own(input, wire) === "object";
    return this.#listeners.all().some(({ hook }) => fieldsOf(hook.input).some(isShared));
  }

  /** Finds or opens the request's session. A request that names none gets one that is not kept. */
  #sessionOf(params: unknown): Session<State> {
    const sessionId = own(params, "sessionId");
    if (typeof sessionId !== "string") return this.#newSession("");
    let session = this.#sessions.get(sessionId);
    if (session === undefined) {
      session = this.#newSession(sessionId);
      this.#sessions.set(sessionId, session);
    }
    return session;
  }

  #newSession(sessionId: string): Session<State> {
    return {
      sessionId,
      state: this.#newStore(),
      // Without a timeout nothing aborts it. A shared one would collect every handler's listeners.
      get signal() {
        return new AbortController().signal;
      },
    };
  }

  async #fire(
    listeners: readonly Route<Session<State>>[],
    params: unknown,
    session: Session<State> | undefined,
  ): Promise<void> {
    for (const [index, listener] of listeners.entries()) {
      const input = () =>
        inputFor(index, listeners.length, copyFields(fieldsOf(listener.hook.input), params));
      const outcome = await invoke(listener, input, (signal) =>
        withSignal(session ?? this.#newSession(""), signal),
      );
      if (outcome instanceof HookError) report(this.#onFailure, outcome);
    }
  }
}

function withSignal<State>(session: Session<State>, signal?: AbortSignal): Session<State> {
  return signal ? { sessionId: session.sessionId, state: session.state, signal } : session;
}

function refusal(error: HookError): HookReply {
  const code = error.kind === "input" ? INVALID_PARAMS : INTERNAL_ERROR;
  return { error: { code, message: error.message }, markSent: () => Promise.resolve() };
}

/** Checks a request's envelope, and gives its input. */
function inputOf(params: unknown): unknown {
  const walk = new Walk("params");
  stringAt(params, "sessionId", walk);
  const input = own(params, "input");
  if (input === undefined) throw walk.error(MISSING, "input");
  return input;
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
