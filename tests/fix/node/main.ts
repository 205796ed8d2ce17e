import { type BaseInput, type Hooks, invoke } from "./sdk/hooks.js";

function show(input: BaseInput, ...own: (string | undefined)[]): void {
  console.log(input.sessionId, input.workingDirectory, ...own);
}

const hooks: Hooks = {
  onAfterCall: (input) => {
    show(input, input.toolName, input.callId);
    return { extraContext: "more", hideOutput: true };
  },
  onAfterCallFailure: (input) => {
    show(input, input.errorText);
    return { retryCount: 2 };
  },
  onPreHttpSend: (input) => {
    show(input, input.targetUrl);
    return { allowSend: true };
  },
  onSessionEnd: (input) => {
    show(input, input.exitReason);
  },
};
const [name = "", input = ""] = process.argv.slice(2);
console.log(JSON.stringify(invoke(hooks, name, JSON.parse(input)) ?? null));
