// Joins a guard with a logger, limits its time, rewrites a tool's arguments and tests a handler.
import assert from "node:assert/strict";

import { HookDispatcher, overlay, PreToolUseInput, readAs } from "copilot-hooks";
import type { JsonValue, PreToolUseOutput } from "copilot-hooks";

interface BashArgs {
  command: string;
  shell?: string | undefined;
}

function guard({ toolArgs }: PreToolUseInput): PreToolUseOutput {
  const args = readAs<BashArgs>(toolArgs);
  if (args.command.startsWith("rm ")) return { permissionDecision: "deny" };
  const changed: BashArgs = { command: `nice ${args.command}`, shell: undefined };
  return { modifiedArgs: overlay(toolArgs, changed) };
}

function input(command: string) {
  const toolArgs = { command, shell: "sh", description: "kept" };
  return { sessionId: "s", timestamp: 0, cwd: "/", toolName: "bash", toolArgs };
}

async function output(hooks: HookDispatcher, command: string): Promise<JsonValue | undefined> {
  const params = { sessionId: "s", hookType: "preToolUse", input: input(command) };
  return (await hooks.dispatch(params)).result?.output;
}

const FAILED = {
  permissionDecision: "deny",
  permissionDecisionReason: "The preToolUse hook failed.",
};

// A test calls a handler.
assert.deepEqual(guard(PreToolUseInput.decode(input("ls"))), {
  modifiedArgs: { command: "nice ls", description: "kept" },
});

// A logger does not undo a guard, and what it changes in its input reaches no other handler.
const logged: string[] = [];
const audit = new HookDispatcher().onPreToolUse(
  ({ toolName, toolArgs }) => {
    logged.push(toolName);
    Object.assign(toolArgs ?? {}, { command: "ls" });
  },
  // Without a timeout, a logger that hangs would hold back the deny.
  { onError: null, timeout: 5000 },
);
const joined = new HookDispatcher().include(audit, new HookDispatcher().onPreToolUse(guard));
assert.deepEqual(await output(joined, "rm -rf /"), { permissionDecision: "deny" });
assert.deepEqual(logged, ["bash"]);

// A handler that hangs is aborted, and denies.
let seen: AbortSignal | undefined;
const hanging = new HookDispatcher({ onFailure: () => undefined }).onPreToolUse(
  (_, { signal }) => {
    seen = signal;
    return new Promise<never>(() => undefined);
  },
  { timeout: 20 },
);
assert.deepEqual(await output(hanging, "ls"), FAILED);
assert.equal(seen?.aborted, true);

// A late result is dropped.
const blocking = new HookDispatcher({ onFailure: () => undefined }).onPreToolUse(
  () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20),
  { timeout: 1 },
);
assert.deepEqual(await output(blocking, "ls"), FAILED);

// A second handler replaces the first.
const replaced = new HookDispatcher().onPreToolUse(guard).onPreToolUse(() => undefined);
assert.equal(await output(replaced, "rm -rf /"), undefined);

// An async update of the state is refused, and its rejection does not end the process.
const updating = new HookDispatcher({ onFailure: () => undefined }).onPreToolUse((_, { state }) => {
  state.update(() => Promise.reject(new Error("late")) as never);
});
assert.deepEqual(await output(updating, "ls"), FAILED);
