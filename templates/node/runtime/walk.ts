/** How deep a payload may nest. It also stops a value that contains itself. */
const MAX_DEPTH = 500;

export const MISSING = "missing required property";

/** A value does not fit its type. The message begins with the path. */
export class CodecError extends Error {
  override readonly name = "CodecError";
  /** Where the value is, by wire names, such as `input.items[0].id`. */
  readonly path: string;

  constructor(path: string, problem: string) {
    super(`${path}: ${problem}`);
    this.path = path;
  }
}

/** Converts a value in one direction, or throws a {@link CodecError}. */
export type Step = (value: unknown, walk: Walk) => unknown;

/** How the values of one type are read from JSON and written to it. */
export interface Shape {
  readonly read: Step;
  readonly write: Step;
  /** What {@link typeOf} says of its JSON, where that is always the same. */
  readonly jsonType?: string | undefined;
  /** What {@link typeOf} says of its decoded values, where that differs. */
  readonly valueType?: string;
  readonly acceptsNull?: boolean;
  /** The properties that an object declares. */
  readonly fields?: () => readonly Field[];
}

/** A declared property. */
export interface Field {
  readonly wire: string;
  /** Its name in TypeScript, which is never that of a member of `Object.prototype`. */
  readonly name: string;
  readonly shape: Shape;
  readonly required: boolean;
  /** What is sent when it is not set. */
  readonly constant?: string | number | boolean;
}

type Outcome = { value: unknown } | CodecError;

/** One pass over a payload, which knows where in the payload it is. */
export class Walk {
  readonly #root: string;
  readonly #path: (string | number)[] = [];
  #tried: Map<Step, Map<unknown, Outcome>> | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** Converts the member `key` of the current value. */
  into(key: string | number, step: Step, member: unknown): unknown {
    if (this.#path.push(key) > MAX_DEPTH) {
      throw new CodecError(this.#root, `nested more than ${String(MAX_DEPTH)} deep`);
    }
    const converted = step(member, this);
    this.#path.pop();
    return converted;
  }

  /** Tries a step. Outcomes are remembered, or nested unions would take exponential time. */
  attempt(step: Step, value: unknown): Outcome {
    this.#tried ??= new Map();
    const outcomes = this.#tried.get(step) ?? new Map<unknown, Outcome>();
    this.#tried.set(step, outcomes);
    let outcome = outcomes.get(value);
    if (outcome === undefined) {
      const depth = this.#path.length;
      try {
        outcome = { value: step(value, this) };
      } catch (error) {
        if (!(error instanceof CodecError)) throw error;
        this.#path.length = depth;
        outcome = error;
      }
      outcomes.set(value, outcome);
    }
    return outcome;
  }

  /** An error about the current value, or about its member `key`. */
  error(problem: string, key?: string): CodecError {
    const path = key === undefined ? this.#path : [...this.#path, key];
    const parts = path.map((part) => (typeof part === "number" ? `[${String(part)}]` : `.${part}`));
    return new CodecError(this.#root + parts.join(""), problem);
  }

  /** The error for a value of the wrong type. */
  expected(type: string, value: unknown): CodecError {
    const isJson = typeof value !== "number" || Number.isFinite(value);
    return this.error(`expected ${type}, got ${isJson ? typeOf(value) : String(value)}`);
  }
}

/** The JSON type of a value, or for what JSON cannot hold, a name such as `Date` or `function`. */
export function typeOf(value: unknown): string {
  if (typeof value !== "object") return typeof value;
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  const tag = Object.prototype.toString.call(value);
  return tag === "[object Object]" ? "object" : tag.slice("[object ".length, -1);
}

export function isObject(value: unknown): value is Record<string | symbol, unknown> {
  return typeOf(value) === "object";
}

/** Reads a property, but never an inherited one such as `constructor`. */
export function own(object: unknown, key: string): unknown {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Reads the string that says what an object is, such as a union's tag. */
export function stringAt(object: unknown, key: string, walk: Walk): string {
  if (!isObject(object)) throw walk.expected("object", object);
  const value = own(object, key);
  if (typeof value === "string") return value;
  if (value === undefined) throw walk.error(MISSING, key);
  throw walk.error(`expected string, got ${typeOf(value)}`, key);
}

/** Sets a property, also one called `__proto__`. */
export function put(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key === "__proto__") {
    const attributes = { enumerable: true, writable: true, configurable: true };
    Object.defineProperty(object, key, { value, ...attributes });
  } else {
    object[key] = value;
  }
}
