// Prints what an SDK hook sees of an input that a handler has changed.
import { HookDispatcher } from "copilot-hooks";

const hooks = new HookDispatcher()
  .onCall(({ args }) => Object.assign(args, { text: "changed" }))
  .onSent(({ args }) => {
    console.log(args["text"]);
  });
const input = { args: { text: "as it arrived" } };
await hooks.respond({ sessionId: "s", hookType: "call", input }, () => undefined);
