// A command hook whose tool arguments are optional. With an argument, its guard has little time.
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";

import { HookDispatcher, overlay, readAs } from "copilot-hooks";
import type { PreToolUseInput, PreToolUseOutput } from "copilot-hooks";

async function guard({ toolArgs }: PreToolUseInput): Promise<PreToolUseOutput | undefined> {
  const args = readAs<{ filePath?: string }>(toolArgs);
  const { filePath } = args;
  if (filePath === "slow") await sleep(90_000);
  if (filePath === "old") return { modifiedArgs: overlay(toolArgs, { ...args, filePath: "new" }) };
  if (filePath === "piped") {
    // Each chunk is more than a pipe holds, so the writer has to wait.
    const chunk = "piped\n".repeat(200_000);
    await pipeline(Readable.from([chunk, chunk]), process.stdout);
    await new Promise<void>((resolve) => process.stdout.end("ended\n", resolve));
    return { decision: "deny" };
  }
  if (filePath !== "secret") return undefined;
  // An upload that nobody awaits fails after the answer, and leaves the process busy.
  void sleep(90_000);
  void done.then(() => sleep(1)).then(() => Promise.reject(new Error("upload failed")));
  return { decision: "deny" };
}

const options = process.argv.length > 2 ? { timeout: 20 } : {};
const guards = new HookDispatcher().onPreToolUse(guard, options);
const done: Promise<void> = new HookDispatcher().include(guards).run();
await done;
console.log("late");
