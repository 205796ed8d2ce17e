import { readFileSync } from "node:fs";

import { HookDispatcher } from "copilot-hooks";

const BUDGET_MS = 2000;
const ROUND_BYTES = 1_000_000;

const hooks = new HookDispatcher().onPostToolUse(({ toolResult }) => ({
  modifiedResult: toolResult,
}));

/** Nanoseconds for each of `count` dispatches. */
async function typed(text: string, count: number): Promise<number> {
  const start = performance.now();
  for (let done = 0; done < count; done += 1) {
    const { result } = await hooks.dispatch(JSON.parse(text));
    if (result?.output === undefined) throw new Error("the dispatch gave no output");
    JSON.stringify(result);
  }
  return ((performance.now() - start) * 1e6) / count;
}

function untyped(text: string, count: number): number {
  const start = performance.now();
  for (let done = 0; done < count; done += 1) JSON.stringify(JSON.parse(text));
  return ((performance.now() - start) * 1e6) / count;
}

for (const file of process.argv.slice(2)) {
  const text = readFileSync(file, "utf8");
  const count = Math.ceil(ROUND_BYTES / text.length);
  const best = { typed: Infinity, untyped: Infinity };
  // The first rounds are the warm-up: they are never the best.
  const deadline = performance.now() + BUDGET_MS;
  while (performance.now() < deadline) {
    best.typed = Math.min(best.typed, Math.round(await typed(text, count)));
    best.untyped = Math.min(best.untyped, Math.round(untyped(text, count)));
  }
  console.log(JSON.stringify(best));
}
