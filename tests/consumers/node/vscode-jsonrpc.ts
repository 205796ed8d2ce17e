// Answers hooks behind vscode-jsonrpc, and fires responseSent only once the reply is written.
import assert from "node:assert/strict";
import { PassThrough, Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";

import { HookDispatcher } from "copilot-hooks";
import {
  createMessageConnection,
  Message,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
} from "vscode-jsonrpc/node.js";

/**
 * The library writes a response after the request's handler has returned, so the handler cannot
 * mark it as sent. The writer can: it knows a reply by its `result` object.
 */
class HookWriter extends StreamMessageWriter {
  readonly whenSent = new WeakMap<object, () => Promise<void>>();

  override async write(message: Message): Promise<void> {
    await super.write(message);
    if (Message.isResponse(message) && message.result instanceof Object) {
      void this.whenSent.get(message.result)?.();
    }
  }
}

function connect(
  hooks: HookDispatcher,
  from: NodeJS.ReadableStream,
  to: NodeJS.WritableStream,
): MessageConnection {
  const writer = new HookWriter(to);
  const connection = createMessageConnection(new StreamMessageReader(from), writer);
  connection.onRequest("hooks.invoke", async (params: unknown) => {
    const { result, error, markSent } = await hooks.dispatch(params);
    if (error) throw new ResponseError(error.code, error.message);
    writer.whenSent.set(result, markSent);
    return result;
  });
  connection.listen();
  return connection;
}

// The rest plays the runtime, over a pipe whose writes are slow.
const events: string[] = [];
let onSent: () => void;
const sent = new Promise<void>((resolve) => (onSent = resolve));
const hooks = new HookDispatcher({ onFailure: () => undefined })
  .onPreToolUse(() => ({ permissionDecision: "deny" }))
  .onResponseSent(() => {
    events.push("responseSent");
    onSent();
  });

const [requests, responses] = [new PassThrough(), new PassThrough()];
const slow = new Writable({
  write(chunk: Buffer, _, done) {
    void setImmediate().then(() => {
      if (chunk.includes("jsonrpc")) events.push("written");
      responses.write(chunk, done);
    });
  },
});
const host = connect(hooks, requests, slow);
const runtime = createMessageConnection(responses, requests);
runtime.listen();

await assert.rejects(runtime.sendRequest("hooks.invoke", {}), { code: -32602 });
const input = { sessionId: "s", timestamp: 0, cwd: "/", toolName: "bash", toolArgs: {} };
assert.deepEqual(
  await runtime.sendRequest("hooks.invoke", { sessionId: "s", hookType: "preToolUse", input }),
  { output: { permissionDecision: "deny" } },
);
await sent;
assert.deepEqual(events, ["written", "written", "responseSent"]);
host.dispose();
runtime.dispose();
