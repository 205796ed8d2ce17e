/** Any JSON value. */
export type JsonValue = JsonNonNull | null;

/** Any JSON value but `null`. */
export type JsonNonNull = boolean | number | string | JsonValue[] | JsonObject;

/** A JSON object. A property that is `undefined` is not sent. */
export interface JsonObject {
  [key: string]: JsonValue | undefined;
}

/**
 * The key under which a payload keeps the properties that the schema does not declare, by wire
 * name. They survive a spread, and are sent again when the payload is encoded. One that has the
 * wire name of a declared property is never sent.
 */
export const extraProperties: unique symbol = Symbol.for("hookgen.extraProperties");

/** The key under which an {@link UnknownVariant} keeps its JSON. */
export const unknownVariant: unique symbol = Symbol.for("hookgen.unknownVariant");

/**
 * A variant that the schema does not list, kept whole. Its `Tag` property is `undefined`, so that
 * the listed variants still narrow on theirs.
 */
export type UnknownVariant<Tag extends string> = Partial<Record<Tag, undefined>> & {
  readonly [unknownVariant]: JsonObject;
};

declare const unknownValue: unique symbol;

/**
 * A string that the enum `Name` does not list. One that was received can be passed on, and the
 * enum's `unknown` method makes one. A plain string is none, so a misspelt value does not compile.
 */
export type UnknownValue<Name extends string> = string & { readonly [unknownValue]: Name };
