// A command hook that names the tool. With an argument, it does so on untyped JSON.
import { readFileSync } from "node:fs";

if (process.argv.length > 2) {
  const event = JSON.parse(readFileSync(0, "utf8")) as { tool_name: string };
  console.log(JSON.stringify({ reason: event.tool_name }));
} else {
  const { HookDispatcher } = await import("copilot-hooks");
  await new HookDispatcher().onPreToolUse((input) => ({ reason: input.tool_name })).run();
}
