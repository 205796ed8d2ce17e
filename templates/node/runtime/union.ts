import { unknownVariant } from "./json.js";
import { CodecError, isObject, own, stringAt, typeOf, type Shape, type Walk } from "./walk.js";

/** One of the types of a union. */
export interface Variant {
  readonly shape: Shape;
  /** The values of the union's tag that pick it. */
  readonly tags?: readonly string[];
  /** In a union without a tag, its constant properties by wire name. */
  readonly guards?: readonly (readonly [wire: string, value: string | number | boolean])[];
}

/** One of `variants`. Objects are told apart by `tag` if there is one, else by trying each. */
export function unionShape(
  variants: readonly Variant[],
  tag: string | undefined,
  any: Shape,
): Shape {
  const types = [...new Set(variants.map(({ shape }) => shape.jsonType))].join(" or ");
  /** A decoded value may fit several variants, and is encoded as the one that it came from. */
  const origins = new WeakMap<object, Variant>();

  /** Whether an object may be this variant, given how to get its properties by wire name. */
  function admits({ tags, guards = [] }: Variant, property: (wire: string) => unknown): boolean {
    if (tag !== undefined && tags !== undefined) {
      const actual = property(tag);
      return tags.some((listed) => listed === actual);
    }
    return guards.every(([wire, constant]) => {
      const actual = property(wire);
      return actual === constant || typeof actual !== typeof constant;
    });
  }

  function read(json: unknown, walk: Walk): unknown {
    const type = typeOf(json);
    let candidates = variants.filter(({ shape }) => shape.jsonType === type);
    if (candidates.length === 0) throw walk.expected(types, json);
    if (type === "object") {
      if (tag !== undefined) stringAt(json, tag, walk);
      candidates = candidates.filter((variant) => admits(variant, (wire) => own(json, wire)));
      if (candidates.length === 0) return { [unknownVariant]: json };
    }
    const [value, variant] = firstFit(candidates, "read", json, walk);
    if (candidates.length > 1) origins.set(value as object, variant);
    return value;
  }

  function write(value: unknown, walk: Walk): unknown {
    const type = typeOf(value);
    let candidates = variants.filter(({ shape }) => (shape.valueType ?? shape.jsonType) === type);
    if (candidates.length === 0) throw walk.expected(types, value);
    if (isObject(value)) {
      if (unknownVariant in value) return any.write(value[unknownVariant], walk);
      candidates = candidates.filter((variant) =>
        admits(variant, (wire) => own(value, nameOf(variant, wire))),
      );
      if (candidates.length === 0) throw walk.error("matches no variant of its union", tag);
    }
    const origin = origins.get(value as object);
    return firstFit(origin ? [origin, ...candidates] : candidates, "write", value, walk)[0];
  }

  return { read, write };
}

/** The name in TypeScript of one of a variant's properties. */
function nameOf({ shape }: Variant, wire: string): string {
  return shape.fields?.().find((field) => field.wire === wire)?.name ?? wire;
}

/** Converts `value` as the first candidate that takes it. If none does, throws the first's error. */
function firstFit(
  candidates: readonly Variant[],
  direction: "read" | "write",
  value: unknown,
  walk: Walk,
): [converted: unknown, variant: Variant] {
  const errors: CodecError[] = [];
  for (const variant of candidates) {
    const step = variant.shape[direction];
    if (candidates.length === 1) return [step(value, walk), variant];
    const outcome = walk.attempt(step, value);
    if (!(outcome instanceof CodecError)) return [outcome.value, variant];
    errors.push(outcome);
  }
  throw errors[0] ?? walk.error("matches no variant of its union");
}
