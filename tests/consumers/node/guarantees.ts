import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";

import {
  CodecError,
  extraProperties,
  HookDispatcher,
  PermissionDecision,
  PreToolUseInput,
  PreToolUseOutput,
  type HookContext,
  type HookError,
  type JsonValue,
} from "copilot-hooks";

const call = { sessionId: "s", timestamp: 1, cwd: "/", toolName: "view", toolArgs: {} };
const toolResult = { textResultForLlm: "ok", resultType: "success" };

function params(hookType: string, input: object = {}, sessionId = "s") {
  return { sessionId, hookType, input: { ...call, toolResult, error: "no", ...input } };
}

function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

function setUp() {
  const failures: HookError[] = [];
  return { failures, hooks: new HookDispatcher({ onFailure: (error) => failures.push(error) }) };
}

function count({ state }: HookContext): number {
  return state.update((session) => ({ ...session, toolCalls: session.toolCalls + 1 })).toolCalls;
}

await test("responseSent waits for the write, and fires once", async () => {
  const { hooks } = setUp();
  const [started, write] = [gate(), gate()];
  let fired = 0;
  hooks.onResponseSent(async () => {
    await turn();
    fired += 1;
  });
  const responding = hooks.respond(params("preToolUse"), () => {
    started.open();
    return write.opened;
  });
  await started.opened;
  await turn();
  await turn();
  assert.equal(fired, 0);
  write.open();
  await responding;
  assert.equal(fired, 1);

  const reply = await hooks.dispatch(params("preToolUse"));
  await Promise.all([reply.markSent(), reply.markSent()]);
  await reply.markSent();
  assert.equal(fired, 2);

  const closed = new Error("closed");
  await assert.rejects(
    hooks.respond(params("preToolUse"), () => Promise.reject(closed)),
    closed,
  );
  await (await hooks.dispatch("no params")).markSent();
  assert.equal(fired, 2);
});

await test("toolCallId ties a call's hooks together while calls interleave", async () => {
  const { hooks } = setUp();
  const seen: string[] = [];
  const slow = gate();
  hooks
    .onPreToolUse(async ({ toolCallId }) => {
      if (toolCallId === "a") await slow.opened;
      seen.push(`pre ${String(toolCallId)}`);
    })
    .onPostToolUse(({ toolCallId }) => {
      seen.push(`success ${String(toolCallId)}`);
    })
    .onPostToolUseFailure(({ toolCallId }) => {
      seen.push(`failure ${String(toolCallId)}`);
    })
    .onResponseSent(({ hookType, toolCallId }) => seen.push(`${hookType} ${String(toolCallId)}`));
  const send = (hook: string, toolCallId: string) =>
    hooks.respond(params(hook, { toolCallId }), () => turn());

  const first = send("preToolUse", "a");
  await send("preToolUse", "b");
  slow.open();
  await first;
  await send("postToolUseFailure", "b");
  await send("postToolUse", "a");
  assert.deepEqual(seen, [
    ...["pre b", "preToolUse b", "pre a", "preToolUse a"],
    ...["failure b", "postToolUseFailure b", "success a", "postToolUse a"],
  ]);
});

await test("10,000 concurrent dispatches lose no update and leak none", async () => {
  const { hooks, failures } = setUp();
  const start = gate();
  hooks.onPreToolUse(async (_, context) => {
    await start.opened;
    count(context);
    await turn();
    context.state.update((session) => {
      session.toolFailures[context.sessionId] = (session.toolFailures[context.sessionId] ?? 0) + 1;
      return session;
    });
  });
  hooks.onPostToolUse((_, { sessionId, state }) => {
    assert.deepEqual(state.get(), { toolCalls: 100, toolFailures: { [sessionId]: 100 } });
  });
  const sessions = Array.from({ length: 100 }, (_, index) => `s${String(index)}`);
  const each = (hook: string) => sessions.map((id) => hooks.dispatch(params(hook, {}, id)));

  const running = Array.from({ length: 100 }, () => each("preToolUse")).flat();
  start.open();
  await Promise.all(running);
  await Promise.all(each("postToolUse"));
  assert.deepEqual(failures, []);
  assert.equal(hooks.sessionCount, 100);
  for (const id of sessions) hooks.closeSession(id);
  assert.equal(hooks.sessionCount, 0);
});

await test("nothing in flight brings a closed session back", async () => {
  const { hooks } = setUp();
  const held = gate();
  const counts: number[] = [];
  hooks.onPreToolUse(async (_, context) => {
    await held.opened;
    counts.push(count(context));
  });
  await hooks.dispatch(params("postToolUse"));
  await hooks.dispatch(params("preToolUse", { cwd: 1 }));
  assert.equal(hooks.sessionCount, 0, "no handler was reached");

  hooks.onResponseSent((_, context) => counts.push(count(context)));
  const requests = [params("preToolUse"), params("preToolUse", { cwd: 1 }), params("postToolUse")];
  const replies = Promise.all(requests.map((request) => hooks.dispatch(request)));
  hooks.closeSession("s");
  held.open();
  for (const reply of await replies) await reply.markSent();
  assert.equal(hooks.sessionCount, 0);
  await hooks.dispatch(params("preToolUse"));
  assert.deepEqual(counts, [1, 2, 3, 4, 1]);
});

await test("only an update that succeeds changes the state", async () => {
  const { hooks, failures } = setUp();
  hooks.onPostToolUse((_, { state }) => {
    assert.throws(() =>
      state.update((session) => {
        session.toolFailures["view"] = 1;
        throw new Error("half way");
      }),
    );
    assert.throws(() => state.update((session) => ({ ...session, toolCalls: NaN })), CodecError);
    const nested = () => state.update(() => state.update((inner) => ({ ...inner, toolCalls: 1 })));
    assert.throws(nested, /inside an update/);
    state.get().toolFailures["view"] = 2;
    state.update((session) => session).toolFailures["view"] = 3;
    return { additionalContext: JSON.stringify(state.get()) };
  });
  const { result } = await hooks.dispatch(params("postToolUse"));
  assert.deepEqual(failures, []);
  assert.deepEqual(result?.output, { additionalContext: '{"toolCalls":0,"toolFailures":{}}' });
});

await test("a failing error callback is contained", async (t) => {
  const logged = t.mock.method(console, "error", () => undefined);
  const throwing = () => {
    throw Object.create(null);
  };
  for (const onFailure of [throwing, () => Promise.reject(new Error("later"))]) {
    const hooks = new HookDispatcher({ onFailure }).onPostToolUse(throwing);
    assert.equal((await hooks.dispatch(params("postToolUse"))).error?.code, -32603);
  }
  await turn();
  assert.equal(logged.mock.callCount(), 2);
});

await test("an output that JSON cannot hold is a handler failure", async () => {
  const cycle: JsonValue[] = [];
  cycle.push(cycle);
  const values = [NaN, [{ a: Infinity }], cycle, 1n, new Map(), [undefined]];
  for (const value of values) {
    const { hooks, failures } = setUp();
    hooks.onPreToolUse(() => ({ modifiedArgs: value as JsonValue[] }), { onError: null });
    assert.equal((await hooks.dispatch(params("preToolUse"))).error?.code, -32603);
    assert.match(failures.map(({ message }) => message).join(), /^preToolUse: .*output/);
  }
});

await test("a very deep payload is an error, and one 100 deep is not", async () => {
  const { hooks } = setUp();
  hooks.onPreToolUse(({ toolArgs }) => ({ modifiedArgs: [toolArgs] }), { onError: null });
  const nested = (depth: number) => {
    const toolArgs: unknown = JSON.parse("[".repeat(depth) + "]".repeat(depth));
    return hooks.dispatch(params("preToolUse", { toolArgs }));
  };
  assert.equal((await nested(100)).error, undefined);
  assert.match((await nested(200_000)).error?.message ?? "", /nested more than 500 deep/);
});

await test("unknown properties survive a spread, whatever they are called", () => {
  const text = '{"workingDirectory":"/other","__proto__":{"a":1},"constructor":null}';
  const json = { ...call, ...(JSON.parse(text) as object) };
  const input = { ...PreToolUseInput.decode(json), timestamp: new Date(2) };
  assert.equal(input.workingDirectory, "/");
  assert.equal(input[extraProperties]?.["workingDirectory"], "/other");
  assert.deepEqual(PreToolUseInput.encode(input), { ...json, timestamp: 2 });
});

await test("an extra property never stands in for a declared one", () => {
  const extras = { permissionDecision: "allow", modifiedArgs: null, later: null };
  assert.deepEqual(PreToolUseOutput.encode({ [extraProperties]: extras }), { later: null });
});

await test("an unlisted value or property takes an explicit step", () => {
  const output: PreToolUseOutput = {
    permissionDecision: PermissionDecision.unknown("defer"),
    [extraProperties]: { later: true, permissionDecision: "allow" },
  };
  assert.deepEqual(PreToolUseOutput.encode(output), { permissionDecision: "defer", later: true });
  const misspelt = { ...output, permisionDecision: "deny" };
  assert.throws(() => PreToolUseOutput.encode(misspelt), /permisionDecision: undeclared property/);
});

await test("a failure that cannot be logged ends no process", async (context) => {
  const logged = context.mock.method(console, "error", () => undefined);
  await new HookDispatcher().dispatch({});
  assert.equal(logged.mock.callCount(), 1);
  assert.doesNotThrow(() => process.stderr.emit("error", new Error("write EPIPE")));
});
