type Awaitable<T> = T | PromiseLike<T>;

/** What a handler returns: an output or nothing, at once or as a promise. */
export type HandlerResult<Output> = Awaitable<Output | null | undefined> | Awaitable<void>;

/** How to register the handler of any hook. */
export interface ListenerOptions {
  /**
   * The milliseconds that the handler may take, in place of the schema's `timeout`. After that it
   * has failed, and its context's `signal` is aborted. With `null`, there is no limit.
   */
  readonly timeout?: number | null | undefined;
}

/** How to register the handler of a hook that has an output. */
export interface HandlerOptions<Output> extends ListenerOptions {
  /**
   * The output to send when the input does not decode or the handler fails, in place of the
   * schema's `onError`. With `null`, the failure is answered as an error.
   */
  readonly onError?: Output | null | undefined;
}

/**
 * Refuses a handler that returns a property which `Output` does not declare. TypeScript does not
 * look for excess properties in what a callback returns, so a misspelt one would pass.
 */
export type Exact<Result, Output> = [Undeclared<Awaited<Result>, Output>] extends [never]
  ? unknown
  : { undeclaredOutputProperty: Undeclared<Awaited<Result>, Output> };

/** The names in `Given` that `Declared` lacks, down to four levels. */
type Undeclared<Given, Declared, Depth extends 0[] = []> = Depth["length"] extends 4
  ? never
  : Given extends string | Date
    ? never
    : Given extends readonly (infer Item)[]
      ? Undeclared<Item, Extract<Declared, readonly unknown[]>[number], [...Depth, 0]>
      : Given extends object
        ? string extends keyof Given | KeyOf<Declared>
          ? never
          : {
              [Key in keyof Given & string]: Merged<Declared> extends Record<Key, infer Value>
                ? Undeclared<Given[Key], Value, [...Depth, 0]>
                : Key;
            }[keyof Given & string]
        : never;

type KeyOf<T> = T extends object ? keyof T : never;

/** The properties of all variants of `T` in one object, so that a large union is walked once. */
type Merged<T> = { [Entry in EntryOf<T> as Entry[0]]: Entry[1] };

type EntryOf<T> = T extends object
  ? { [Key in keyof T & string]: [Key, T[Key]] }[keyof T & string]
  : never;
