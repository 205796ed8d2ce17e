import type { JsonCodec } from "./codec.js";

/** The state of one session. */
export interface StateStore<State> {
  /** A copy of the state as it is now. Changing the copy changes nothing. */
  get(): State;
  /**
   * Replaces the state with what `change` makes of a copy, and returns that. `change` must not be
   * async, which is what makes the update atomic. If it throws, or its result does not fit the
   * state's type, the state stays as it was and `update` throws.
   */
  update(change: (state: State) => State): State;
}

/** Keeps the state as JSON text, so that nothing outside holds a reference into it. */
export class TextStore<State> implements StateStore<State> {
  readonly #codec: JsonCodec<State>;
  #text: string;
  #updating = false;

  constructor(codec: JsonCodec<State>, text: string) {
    this.#codec = codec;
    this.#text = text;
  }

  get(): State {
    return this.#codec.decode(JSON.parse(this.#text), "state");
  }

  update(change: (state: State) => State): State {
    // The outer update would overwrite the inner one.
    if (this.#updating) throw new Error("the state cannot be updated from inside an update");
    this.#updating = true;
    try {
      const state = change(this.get());
      if (state instanceof Promise) {
        // Nobody else holds the promise, so its rejection would end the process.
        state.catch(() => undefined);
        throw new TypeError("an update of the state cannot be async");
      }
      this.#text = JSON.stringify(this.#codec.encode(state, "state"));
      return state;
    } finally {
      this.#updating = false;
    }
  }
}
