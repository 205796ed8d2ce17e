import { anyObject } from "./codec.js";
import type { JsonObject, JsonValue } from "./json.js";
import { isObject, Walk } from "./walk.js";

/**
 * A copy of any JSON, such as a tool's arguments, as a type of your own.
 *
 * @param parse - Checks the value, as a zod schema's `parse` does. Without it the value must be an
 *   object, and its properties are not checked.
 * @throws A `CodecError` when there is no `parse` and `json` is no object.
 */
export function readAs<T>(json: JsonValue | undefined, parse?: (value: unknown) => T): T {
  if (parse !== undefined) return parse(structuredClone(json));
  if (!isObject(json)) throw new Walk("json").expected("object", json);
  return structuredClone(json) as T;
}

/**
 * The object to send in place of `original`: its properties, with those of `changed` over them.
 * Properties that `changed` lacks are kept, and those that it changes to `null` or sets to
 * `undefined` are removed.
 *
 * @throws A `CodecError` when `changed` is no JSON object.
 */
export function overlay(original: JsonValue | undefined, changed: object): JsonObject {
  let merged = changed;
  if (isObject(changed)) {
    const kept = isObject(original) ? (original as JsonObject) : {};
    const entries = Object.entries<unknown>({ ...kept, ...changed });
    merged = Object.fromEntries(
      entries.filter(([key, value]) => (value === null ? kept[key] === null : value !== undefined)),
    );
  }
  return anyObject.write(merged, new Walk("changed")) as JsonObject;
}
