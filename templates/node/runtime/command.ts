import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";

import { HookError, report, type DispatcherOptions } from "./failure.js";
import type { HandlerOptions } from "./handler.js";
import { invoke, route, type Hook, type Route } from "./route.js";
import { stringAt, Walk } from "./walk.js";

/** Where an event is read from and answered to. */
export interface HookStreams {
  readonly stdin: Readable;
  readonly stdout: Writable;
  readonly stderr: Writable;
}

/** Routes the one event of a hook's process to its handler. */
export abstract class Dispatcher {
  readonly #routes = new Map<string, Route<undefined>>();
  readonly #discriminator: string;
  readonly #onFailure: DispatcherOptions["onFailure"];

  protected constructor(discriminator: string, options: DispatcherOptions) {
    this.#discriminator = discriminator;
    this.#onFailure = options.onFailure;
  }

  /** Whether any handler is registered. */
  get hasHooks(): boolean {
    return this.#routes.size > 0;
  }

  /** Answers the event on this process's stdin, and sets `process.exitCode`. It never rejects. */
  async run(): Promise<void> {
    process.exitCode = await this.runWith(process);
  }

  /** Answers the event on `stdin`, and gives the exit status: 0, or 1 after a failure. */
  async runWith({ stdin, stdout, stderr }: HookStreams): Promise<number> {
    let event: unknown;
    let found: Route<undefined> | undefined;
    try {
      event = JSON.parse(await text(stdin));
      found = this.#routes.get(stringAt(event, this.#discriminator, new Walk("input")));
    } catch (cause) {
      await this.#fail(new HookError(undefined, "input", cause), stderr, false);
      return 1;
    }
    if (found === undefined) return 0;

    let output = await invoke(found, event, () => undefined);
    if (output instanceof HookError) {
      await this.#fail(output, stderr, found.onError !== undefined);
      if (found.onError === undefined) return 1;
      output = found.onError;
    }
    const unwritten =
      output === undefined ? undefined : await print(stdout, JSON.stringify(output));
    if (!unwritten) return 0;
    await this.#fail(new HookError(found.hook.name, "handler", unwritten), stderr, false);
    return 1;
  }

  /** Sets the handler of a hook. */
  protected handle<Input, Output>(
    hook: Hook<Input, Output>,
    handler: (input: Input) => unknown,
    options?: HandlerOptions<Output>,
  ): this {
    this.#routes.set(hook.name, route(hook, handler, options));
    return this;
  }

  /** A failure goes to stderr, unless `onError` answers it and a callback hears of it. */
  async #fail(error: HookError, stderr: Writable, answered: boolean): Promise<void> {
    if (this.#onFailure !== undefined) report(this.#onFailure, error);
    if (this.#onFailure === undefined || !answered) await print(stderr, error.message);
  }
}

/** Writes a line and waits until it is out. Gives the error, if it could not be written. */
function print(stream: Writable, line: string): Promise<Error | null | undefined> {
  return new Promise((resolve) => {
    // Without a listener, a closed pipe would end the process.
    stream.once("error", resolve);
    stream.write(`${line}\n`, "utf8", (error) => {
      if (!error) stream.off("error", resolve);
      resolve(error);
    });
  });
}
