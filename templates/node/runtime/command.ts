import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";

import { HookError, report, type DispatcherOptions } from "./failure.js";
import type { HandlerOptions } from "./handler.js";
import { inputFor, invoke, route, Routes, settle, type Hook, type Outcome } from "./route.js";
import { stringAt, Walk } from "./walk.js";

/** The milliseconds for which a handler that was given up on may keep the process alive. */
const GRACE = 100;
const NEVER_SETTLES = "its promise can never settle, as nothing is left to run";

/** What a handler gets beside its input. */
export interface Context {
  /** Aborted when the handler runs out of time. */
  readonly signal: AbortSignal;
}

/** Where an event is read from and answered to. */
export interface HookStreams {
  readonly stdin: Readable;
  readonly stdout: Writable;
  readonly stderr: Writable;
}

/** Routes the one event of a hook's process to its handlers. */
export abstract class Dispatcher {
  readonly #routes = new Routes<Context>();
  readonly #discriminator: string;
  readonly #onFailure: DispatcherOptions["onFailure"];

  protected constructor(discriminator: string, options: DispatcherOptions) {
    this.#discriminator = discriminator;
    this.#onFailure = options.onFailure;
  }

  /** Whether any handler is registered. */
  get hasHooks(): boolean {
    return !this.#routes.isEmpty;
  }

  /**
   * Joins other sets of handlers to this one. For each hook, this dispatcher's own handler runs
   * first, then theirs in order, and the outputs are combined. They use this dispatcher's
   * `onFailure`. A handler that they get later counts too.
   */
  include(...others: Dispatcher[]): this {
    for (const other of others) this.#routes.include(other.#routes);
    return this;
  }

  /**
   * Answers the event on this process's stdin, and sets `process.exitCode`. It never rejects.
   *
   * Meanwhile `console.log` and `process.stdout.write` go to stderr, and an uncaught exception fails
   * the running handler. Once an output has been printed, nothing that is left running can spoil
   * it: prints still go to stderr, and an uncaught exception ends the process with the same status.
   * The runtime waits for the process, so it is also ended if a handler that was given up on keeps
   * it alive.
   */
  async run(): Promise<void> {
    const { stdin, stdout, stderr } = process;
    const write = stdout.write.bind(stdout);
    const controllers: AbortController[] = [];
    const crash = (cause: unknown) => {
      console.error(cause);
      controllers.at(-1)?.abort(cause);
    };
    // The next turn keeps the event loop alive, so that this fires again for a later handler.
    const stall = () => setImmediate(() => controllers.at(-1)?.abort(new Error(NEVER_SETTLES)));
    const end = () => setTimeout(() => process.exit(), GRACE).unref();
    const restore = divert(stdout, stderr);
    process.on("uncaughtException", crash).on("beforeExit", stall);
    const { status, printed } = await this.#answer({ stdin, stdout, stderr }, controllers, write);
    process.exitCode = status;
    process.off("beforeExit", stall);
    if (controllers.some(({ signal }) => signal.aborted)) {
      end();
    } else if (printed) {
      process.once("uncaughtException", end);
    } else {
      process.off("uncaughtException", crash);
      restore();
    }
  }

  /** Answers the event on `stdin`, and gives the exit status: 0, or 1 after a failure. */
  async runWith(streams: HookStreams): Promise<number> {
    return (await this.#answer(streams, [])).status;
  }

  /** Sets the handler of a hook. */
  protected handle<Input, Output>(
    hook: Hook<Input, Output>,
    handler: (input: Input, context: Context) => unknown,
    options?: HandlerOptions<Output>,
  ): this {
    this.#routes.set(route(hook, handler, options));
    return this;
  }

  /** @param controllers - Gets the controller of each handler as it starts. */
  async #answer(
    { stdin, stdout, stderr }: HookStreams,
    controllers: AbortController[],
    write?: Write,
  ): Promise<Ending> {
    let event: unknown;
    let name: string;
    try {
      event = JSON.parse(await text(stdin));
      name = stringAt(event, this.#discriminator, new Walk("input"));
    } catch (cause) {
      return this.#refuse(new HookError(undefined, "input", cause), stderr);
    }
    const routes = this.#routes.of(name);
    const outcomes: Outcome[] = [];
    for (const [index, next] of routes.entries()) {
      const controller = new AbortController();
      controllers.push(controller);
      const input = () => inputFor(index, routes.length, event);
      const outcome = await invoke(next, input, () => ({ signal: controller.signal }), controller);
      if (outcome instanceof HookError) await this.#report(outcome, stderr);
      outcomes.push(outcome);
    }
    const answer = settle(routes, outcomes);
    if (answer === undefined) return { status: 0, printed: false };
    if (answer instanceof HookError) {
      if (this.#onFailure !== undefined) await print(stderr, answer.message);
      return { status: 1, printed: false };
    }
    const unwritten = await print(stdout, JSON.stringify(answer), write);
    if (unwritten) return this.#refuse(new HookError(name, "handler", unwritten), stderr);
    return { status: 0, printed: true };
  }

  async #report(error: HookError, stderr: Writable): Promise<void> {
    if (this.#onFailure === undefined) await print(stderr, error.message);
    else report(this.#onFailure, error);
  }

  /** A failure that nothing answers goes to stderr, even if a callback hears of it. */
  async #refuse(error: HookError, stderr: Writable): Promise<Ending> {
    if (this.#onFailure !== undefined) report(this.#onFailure, error);
    await print(stderr, error.message);
    return { status: 1, printed: false };
  }
}

/** The exit status, and whether an output went to stdout. */
interface Ending {
  readonly status: number;
  readonly printed: boolean;
}

type Write = (text: string, encoding: "utf8", done: (error?: Error | null) => void) => unknown;

/** Sends what is written or piped to `stdout` to `stderr`. Gives the function that undoes this. */
function divert(stdout: Writable, stderr: Writable): () => void {
  const real = { write: stdout.write.bind(stdout), end: stdout.end.bind(stdout) };
  // A writer that was told to wait listens on stdout. A broken stderr must not keep it waiting.
  const resume = () => stdout.emit("drain");
  stderr.on("drain", resume).on("error", resume);
  stdout.write = stderr.write.bind(stderr);
  // `pipeline` ends its destination and waits for that, but the answer still needs the real stream.
  stdout.end = (...given: unknown[]) => {
    const [chunk, encoding] = given.filter((argument) => typeof argument !== "function");
    const done = given.find((argument) => typeof argument === "function");
    stderr.write(chunk ?? "", encoding as BufferEncoding, () => {
      (done as (() => void) | undefined)?.();
      stdout.emit("finish");
      stdout.emit("close");
    });
    return stdout;
  };
  return () => {
    Object.assign(stdout, real);
    stderr.off("drain", resume).off("error", resume);
    resume();
  };
}

/** Writes a line and waits until it is out. Gives the error, if it could not be written. */
function print(
  stream: Writable,
  line: string,
  write: Write = stream.write.bind(stream),
): Promise<Error | null | undefined> {
  return new Promise((resolve) => {
    // Without a listener, a closed pipe would end the process.
    stream.once("error", resolve);
    write(`${line}\n`, "utf8", (error) => {
      if (!error) stream.off("error", resolve);
      resolve(error);
    });
  });
}
