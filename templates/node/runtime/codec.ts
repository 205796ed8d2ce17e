import type { JsonValue } from "./json.js";
import { objectShape } from "./object.js";
import { unionShape, type Variant } from "./union.js";
import { isObject, put, Walk, type Field, type Shape, type Step } from "./walk.js";

/** Converts between JSON and the type of the same name. */
export interface JsonCodec<T> {
  /**
   * Checks and converts what `JSON.parse` gave. Any-JSON values are shared with it, not copied.
   *
   * @param root - What the path in an error begins with.
   * @throws A `CodecError` when a required property is missing or a type is wrong.
   */
  decode(json: unknown, root?: string): T;
  /**
   * Checks a value and converts it for `JSON.stringify`.
   *
   * @param root - What the path in an error begins with.
   * @throws A `CodecError` when it does not fit its type, or JSON cannot hold it.
   */
  encode(value: T, root?: string): JsonValue;
}

/** The codec of an enum, which keeps strings that the schema does not list. */
export interface EnumCodec<T> extends JsonCodec<T> {
  /** The values that the schema lists. */
  readonly values: readonly T[];
  /** Makes a value that the schema does not list. */
  unknown(value: string): T;
}

/** What a member of a payload can be. */
type Member = Shape | JsonCodec<unknown>;

/** Builds its shape on first use, so that types can refer to each other in any order. */
class NamedCodec<T> implements JsonCodec<T> {
  readonly shape: Shape;

  constructor(build: () => Shape, jsonType?: string) {
    let built: Shape | undefined;
    const shape = (): Shape => (built ??= build());
    this.shape = {
      read: (json, walk) => shape().read(json, walk),
      write: (value, walk) => shape().write(value, walk),
      fields: () => shape().fields?.() ?? [],
      jsonType,
    };
  }

  decode(json: unknown, root = "value"): T {
    return this.shape.read(json, new Walk(root)) as T;
  }

  encode(value: T, root = "value"): JsonValue {
    return this.shape.write(value, new Walk(root)) as JsonValue;
  }
}

function shapeOf(member: Member): Shape {
  return member instanceof NamedCodec ? member.shape : (member as Shape);
}

export function fieldsOf(codec: JsonCodec<unknown>): readonly Field[] {
  return shapeOf(codec).fields?.() ?? [];
}

function scalar(jsonType: string, expected: string, fits: (value: unknown) => boolean): Shape {
  const check: Step = (value, walk) => {
    if (!fits(value)) throw walk.expected(expected, value);
    return value;
  };
  return { read: check, write: check, jsonType };
}

export const string = scalar("string", "string", (value) => typeof value === "string");
export const boolean = scalar("boolean", "boolean", (value) => typeof value === "boolean");
export const number = scalar("number", "number", Number.isFinite);

// As a double, the greatest 64-bit integer is 2 ** 63.
export const integer = scalar(
  "number",
  "integer",
  (value) => Number.isInteger(value) && Math.abs(value as number) <= 2 ** 63,
);

export const onlyNull = nullable(scalar("null", "null", () => false));

const FIRST_INSTANT = Date.parse("0001-01-01T00:00:00.000Z");
const LAST_INSTANT = Date.parse("9999-12-31T23:59:59.999Z");

function checkInstant(millis: number, walk: Walk): number {
  if (millis >= FIRST_INSTANT && millis <= LAST_INSTANT) return millis;
  throw walk.error("expected an instant in the years 1 to 9999");
}

export const instant: Shape = {
  read: (json, walk) => new Date(checkInstant(Math.floor(number.read(json, walk) as number), walk)),
  write(value, walk) {
    if (!(value instanceof Date)) throw walk.expected("Date", value);
    return checkInstant(value.getTime(), walk);
  },
  jsonType: "number",
  valueType: "Date",
};

function isScalar(value: unknown): boolean {
  const type = typeof value;
  return type === "string" || type === "boolean" || value === null || Number.isFinite(value);
}

/** Refuses what `JSON.stringify` would throw on or change in silence, such as `NaN`. */
function checkJson(value: unknown, walk: Walk): unknown {
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index += 1) {
      if (!isScalar(value[index])) walk.into(index, checkJson, value[index]);
    }
  } else if (isObject(value)) {
    for (const key in value) {
      const member = value[key];
      if (!isScalar(member) && member !== undefined) walk.into(key, checkJson, member);
    }
  } else if (!isScalar(value)) {
    throw walk.expected("a JSON value", value);
  }
  return value;
}

export const any: Shape = { read: (json) => json, write: checkJson, acceptsNull: true };

/** Passes on the JSON values that fit, without copying them. */
function someJson(expected: string, fits: (value: unknown) => boolean): Shape {
  const { read } = scalar(expected, expected, fits);
  return { read, write: (value, walk) => checkJson(read(value, walk), walk) };
}

export const anyButNull = someJson("any value but null", (value) => value !== null);
export const anyObject: Shape = { ...someJson("object", isObject), jsonType: "object" };

export function nullable(inner: Member): Shape {
  const { read, write } = shapeOf(inner);
  return {
    read: (json, walk) => (json === null ? null : read(json, walk)),
    write: (value, walk) => (value === null ? null : write(value, walk)),
    acceptsNull: true,
  };
}

export function list(item: Member): Shape {
  const { read, write } = shapeOf(item);
  const each =
    (step: Step): Step =>
    (value, walk) => {
      if (!Array.isArray(value)) throw walk.expected("array", value);
      const items = [];
      for (let index = 0; index < value.length; index += 1) {
        items.push(walk.into(index, step, value[index]));
      }
      return items;
    };
  return { read: each(read), write: each(write), jsonType: "array" };
}

export function map(entry: Member): Shape {
  const { read, write } = shapeOf(entry);
  const each =
    (step: Step): Step =>
    (value, walk) => {
      if (!isObject(value)) throw walk.expected("object", value);
      const entries = {};
      for (const key of Object.keys(value)) {
        if (value[key] !== undefined) put(entries, key, walk.into(key, step, value[key]));
      }
      return entries;
    };
  return { read: each(read), write: each(write), jsonType: "object" };
}

export function required(wire: string, type: Member, name = wire): Field {
  return { wire, name, shape: shapeOf(type), required: true };
}

export function optional(wire: string, type: Member, name = wire): Field {
  return { wire, name, shape: shapeOf(type), required: false };
}

export function constant(wire: string, value: string | number | boolean, name = wire): Field {
  const shape = typeof value === "string" ? string : typeof value === "number" ? integer : boolean;
  return { ...required(wire, shape, name), constant: value };
}

export function object<T>(fields: () => Field[], extra: () => Member = () => any): JsonCodec<T> {
  return new NamedCodec(() => objectShape(fields(), shapeOf(extra())), "object");
}

/** An object that declares no property, and holds all of them as they are. */
export function dictionary<T>(entry: () => Member): JsonCodec<T> {
  return new NamedCodec(() => map(entry()), "object");
}

export function enumeration<T>(values: readonly T[]): EnumCodec<T> {
  const unknown = (value: string): T => value as T;
  return Object.assign(new NamedCodec<T>(() => string, "string"), { values, unknown });
}

export function variant(type: Member, picks?: Omit<Variant, "shape">): Variant {
  return { shape: shapeOf(type), ...picks };
}

export function union<T>(variants: () => Variant[], tag?: string): JsonCodec<T> {
  return new NamedCodec(() => unionShape(variants(), tag, any));
}
