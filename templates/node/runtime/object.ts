import { extraProperties } from "./json.js";
import { isObject, MISSING, put, type Field, type Shape, type Walk } from "./walk.js";

/** An object with these fields, and with any other properties as `extra`. */
export function objectShape(fields: readonly Field[], extra: Shape): Shape {
  const wires = new Set(fields.map((field) => field.wire));
  const names = new Set(fields.map((field) => field.name));

  function read(json: unknown, walk: Walk): unknown {
    if (!isObject(json)) throw walk.expected("object", json);
    const value: Record<string | symbol, unknown> = {};
    let declared = 0;
    for (const field of fields) {
      const member = Object.hasOwn(json, field.wire) ? json[field.wire] : undefined;
      if (member !== undefined) declared += 1;
      if (isSet(field, member, walk)) {
        value[field.name] = walk.into(field.wire, field.shape.read, member);
      }
    }
    const keys = Object.keys(json);
    if (keys.length > declared) {
      const extras = {};
      for (const key of keys) {
        if (!wires.has(key) && json[key] !== undefined) {
          put(extras, key, walk.into(key, extra.read, json[key]));
        }
      }
      value[extraProperties] = extras;
    }
    return value;
  }

  function write(value: unknown, walk: Walk): unknown {
    if (!isObject(value)) throw walk.expected("object", value);
    for (const key of Object.keys(value)) {
      if (!names.has(key) && value[key] !== undefined) {
        throw walk.error("undeclared property; to send it, put it under [extraProperties]", key);
      }
    }
    const json = {};
    for (const field of fields) {
      const given = value[field.name];
      const member = given === undefined ? field.constant : given;
      if (isSet(field, member, walk)) {
        put(json, field.wire, walk.into(field.wire, field.shape.write, member));
      }
    }
    const extras = value[extraProperties];
    if (extras === undefined) return json;
    if (!isObject(extras)) throw walk.expected("object under [extraProperties]", extras);
    for (const key of Object.keys(extras)) {
      if (!wires.has(key) && extras[key] !== undefined) {
        put(json, key, walk.into(key, extra.write, extras[key]));
      }
    }
    return json;
  }

  return { read, write, jsonType: "object", fields: () => fields };
}

/** Whether a field has a value to convert. Throws when a required one has none. */
function isSet(field: Field, member: unknown, walk: Walk): boolean {
  if (member === undefined) {
    if (field.required) throw walk.error(MISSING, field.wire);
    return false;
  }
  return member !== null || field.required || field.shape.acceptsNull === true;
}
