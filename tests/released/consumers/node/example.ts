import assert from "node:assert/strict";

import { HookDispatcher, type HookResponse } from "copilot-hooks";

const log: string[] = [];
const hooks = new HookDispatcher({ onFailure: (error) => log.push(error.message) });

// Refuse a tool that has failed twice in this session.
hooks.onPreToolUse((input, { state }) => {
  const failures = state.get().toolFailures[input.toolName] ?? 0;
  if (failures < 2) return;
  return {
    permissionDecision: "deny",
    permissionDecisionReason: `${input.toolName} keeps failing in ${input.workingDirectory}.`,
  };
});

hooks.onPostToolUseFailure(({ toolName, error }, { state }) => {
  state.update((session) => {
    session.toolFailures[toolName] = (session.toolFailures[toolName] ?? 0) + 1;
    return session;
  });
  return { additionalContext: `${toolName} failed: ${error}` };
});

hooks.onResponseSent(({ hookType, toolCallId }) => {
  log.push(`sent ${hookType} for ${toolCallId ?? "no call"}`);
});

// A host asks the runtime for hooks only if it has any.
assert.equal(hooks.hasHooks, true);

/** Stands in for the host's connection: gives the response that is written for a request. */
async function request(hookType: string, input: object): Promise<HookResponse | undefined> {
  let written: HookResponse | undefined;
  await hooks.respond({ sessionId: "s1", hookType, input }, (response) => {
    written = response;
  });
  return written;
}

const call = {
  sessionId: "s1",
  timestamp: 1798192464468,
  cwd: "/home/user/project",
  toolName: "view",
  toolArgs: { path: "missing.txt" },
  toolCallId: "call-1",
};
const failed = { ...call, error: "Path does not exist" };

assert.deepEqual(await request("preToolUse", call), { result: {} });
assert.deepEqual(await request("postToolUseFailure", failed), {
  result: { output: { additionalContext: "view failed: Path does not exist" } },
});
assert.deepEqual(log, ["sent preToolUse for call-1", "sent postToolUseFailure for call-1"]);

await request("postToolUseFailure", failed);
assert.deepEqual((await request("preToolUse", call))?.result?.output, {
  permissionDecision: "deny",
  permissionDecisionReason: "view keeps failing in /home/user/project.",
});

// preToolUse fails closed: a request that does not decode is denied.
assert.deepEqual((await request("preToolUse", { ...call, toolName: 7 }))?.result?.output, {
  permissionDecision: "deny",
  permissionDecisionReason: "The preToolUse hook failed.",
});
assert.ok(log.includes("preToolUse: invalid request: input.toolName: expected string, got number"));

// Closing the session forgets its failures.
hooks.closeSession("s1");
assert.deepEqual(await request("preToolUse", call), { result: {} });
