import type { JsonValue } from "./json.js";
import { RULES } from "./rules.js";
import { isObject, own } from "./walk.js";

/** How the values that several handlers give for one place become one. By default the first wins. */
interface Rule {
  /** Values, or the tags of a union, from the strongest to the weakest. */
  readonly strongest?: readonly string[];
  readonly tag?: string;
  readonly join?: string;
  /** The type by whose rules objects are combined property by property. */
  readonly nested?: string;
  /** Only the outputs that gave the winning value of this sibling count. */
  readonly follows?: string;
}

let table: unknown;

/** The one output that stands for the encoded `outputs` of a hook's handlers. */
export function combine(hook: string, outputs: readonly JsonValue[]): JsonValue | undefined {
  if (outputs.length < 2) return outputs[0];
  table ??= JSON.parse(RULES);
  return merge(ruleOf(own(table, "hooks"), hook), outputs) as JsonValue;
}

function ruleOf(rules: unknown, key: string): Rule {
  return (own(rules, key) as Rule | undefined) ?? {};
}

function merge(rule: Rule, values: readonly unknown[]): unknown {
  if (rule.strongest !== undefined) return strongest(rule, values) ?? values[0];
  const texts = values.filter((value) => typeof value === "string");
  if (rule.join !== undefined && texts.length > 0) return texts.join(rule.join);
  const objects = values.filter(isObject);
  if (rule.nested === undefined || objects.length === 0) return values[0];

  const rules = own(own(table, "objects"), rule.nested);
  const keys = new Set(objects.flatMap((object) => Object.keys(object)));
  const entries = [...keys].flatMap((key) => {
    const given = valuesOf(sources(rules, key, objects), key);
    return given.length === 0 ? [] : [[key, merge(ruleOf(rules, key), given)] as const];
  });
  return Object.fromEntries(entries);
}

/** The objects that the property `key` may come from. */
function sources(rules: unknown, key: string, objects: readonly unknown[]): readonly unknown[] {
  const leader = ruleOf(rules, key).follows;
  if (leader === undefined) return objects;
  const rule = ruleOf(rules, leader);
  const pool = sources(rules, leader, objects);
  const winner = label(rule, strongest(rule, valuesOf(pool, leader)));
  return pool.filter((object) => label(rule, own(object, leader)) === winner);
}

function valuesOf(objects: readonly unknown[], key: string): unknown[] {
  return objects.map((object) => own(object, key)).filter((value) => value !== undefined);
}

/** The first of the strongest values. One that is not listed is weakest, and `null` never wins. */
function strongest(rule: Rule, values: readonly unknown[]): unknown {
  for (const listed of rule.strongest ?? []) {
    const found = values.find((value) => label(rule, value) === listed);
    if (found !== undefined) return found;
  }
  return values.find((value) => label(rule, value) !== undefined);
}

function label({ tag }: Rule, value: unknown): string | undefined {
  const scalar = tag === undefined ? value : own(value, tag);
  if (typeof scalar === "boolean" || typeof scalar === "number") return String(scalar);
  return typeof scalar === "string" ? scalar : undefined;
}
