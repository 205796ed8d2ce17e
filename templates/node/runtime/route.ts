import type { JsonCodec } from "./codec.js";
import { HookError } from "./failure.js";
import type { HandlerOptions } from "./handler.js";
import type { JsonValue } from "./json.js";

/** What the schema says about a hook. */
export interface Hook<Input, Output> {
  readonly name: string;
  readonly input: JsonCodec<Input>;
  readonly output?: JsonCodec<Output>;
  readonly onError?: JsonValue;
}

/** A hook with its handler. */
export interface Route<Context> {
  readonly hook: Hook<unknown, unknown>;
  readonly handler: (input: unknown, context: Context) => unknown;
  readonly onError: JsonValue | undefined;
}

/** Joins a hook and its handler. Throws if the caller's own `onError` cannot be encoded. */
export function route<Input, Output, Context>(
  hook: Hook<Input, Output>,
  handler: (input: Input, context: Context) => unknown,
  { onError }: HandlerOptions<Output> = {},
): Route<Context> {
  let fallback = onError === undefined ? hook.onError : undefined;
  if (onError !== undefined && onError !== null) {
    fallback = structuredClone(hook.output?.encode(onError, "onError"));
  }
  return { hook, handler: handler as Route<Context>["handler"], onError: fallback };
}

/**
 * Decodes the input, calls the handler and encodes its output. It never rejects: a failure is the
 * value it gives. `context` is called before any waiting, and only if the input decodes.
 */
export async function invoke<Context>(
  { hook, handler }: Route<Context>,
  json: unknown,
  context: () => Context,
): Promise<JsonValue | HookError | undefined> {
  let input: unknown;
  try {
    input = hook.input.decode(json, "input");
  } catch (cause) {
    return new HookError(hook.name, "input", cause);
  }
  try {
    const output = await handler(input, context());
    if (output === undefined || output === null) return undefined;
    return hook.output?.encode(output, "output");
  } catch (cause) {
    return new HookError(hook.name, "handler", cause);
  }
}
