// What must and must not type-check, against the schema in types.schema.json. It also runs.
import assert from "node:assert/strict";

import {
  extraProperties,
  HookDispatcher,
  Level,
  Payload,
  unknownVariant,
  type HookHandler,
  type Part,
} from "copilot-hooks";

function describe(part: Part): string {
  switch (part.type) {
    case "text":
      return part.text;
    case "file":
    case "folder":
      return part.path;
    default:
      return JSON.stringify(part[unknownVariant]);
  }
}

const parts = [{ type: "text", text: "t" }, { type: "folder", path: "/" }, { type: "audio" }];
const decoded = Payload.decode({ parts });
assert.deepEqual(decoded.parts?.map(describe), ["t", "/", '{"type":"audio"}']);
assert.deepEqual(Payload.encode({ ...decoded }), { parts });

const inherited = JSON.parse('{"constructor":"c","__proto__":"p"}') as unknown;
assert.deepEqual(Payload.decode(inherited), { constructor_: "c", __proto___: "p" });
assert.deepEqual(Payload.encode(Payload.decode(inherited)), inherited);
assert.deepEqual(Payload.decode({}), {});

// Each level could be either variant, so without a memory this would take 2 ** 90 tries.
const nested: unknown = JSON.parse(`${'{"next":'.repeat(90)}1${"}".repeat(90)}`);
assert.throws(() => Payload.decode({ chain: nested }), /\.next: expected object, got number/);
const right = { chain: { left: 1, right: null } };
assert.deepEqual(Payload.encode(Payload.decode(right)), right);

const named: HookHandler<Payload, Payload> = (input) => input;
const hooks = new HookDispatcher()
  .onEcho(named)
  .onEcho(() => Promise.resolve({ level: Level.unknown("louder") }))
  .onEcho((input) => ({ level: input.level, [extraProperties]: { later: 1 } }))
  .onEcho(async (input) => {
    if (await Promise.resolve(input.level === "quiet")) return;
    return { level: "loud", parts: [{ type: "text", text: "t" }] };
  })
  .onEcho(async () => {
    await Promise.resolve();
  })
  .onEcho((_, { state }) => {
    assert.deepEqual(
      state.update((session) => ({ ...session, anyKey: [1] })),
      { anyKey: [1] },
    );
  });
const reply = await hooks.dispatch({ sessionId: "s", hookType: "echo", input: {} });
assert.deepEqual(reply.result, {});

// @ts-expect-error -- a misspelt enum value
hooks.onEcho(() => ({ level: "Loud" }));
// @ts-expect-error -- a misspelt enum value, in a promise
hooks.onEcho(() => Promise.resolve({ level: "Loud" }));
// @ts-expect-error -- a misspelt enum value, in onError
hooks.onEcho(named, { onError: { level: "Loud" } });
// @ts-expect-error -- a misspelt property beside a right one
hooks.onEcho((input) => ({ ...input, levle: "loud" }));
// @ts-expect-error -- a misspelt property further down
hooks.onEcho(() => ({ parts: [{ type: "text", text: "t", txet: "t" }] }));
// @ts-expect-error -- a misspelt tag
hooks.onEcho(() => ({ parts: [{ type: "Text", text: "t" }] }));
