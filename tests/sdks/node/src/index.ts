export { Session } from "./session.js";
export type * from "./types.js";
