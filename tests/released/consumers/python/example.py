"""Guards tool calls, counts their failures, and notes each reply that was sent."""

import asyncio
import json

from copilot_hooks import (
    HookContext,
    HookReply,
    Hooks,
    PermissionDecision,
    PostToolUseFailureInput,
    PostToolUseFailureOutput,
    PreToolUseInput,
    PreToolUseOutput,
    ResponseSentInput,
    SessionState,
)

MAX_FAILURES = 2

hooks = Hooks()
sent: list[tuple[str, str | None]] = []


@hooks.on_pre_tool_use
def guard(call: PreToolUseInput, context: HookContext) -> PreToolUseOutput | None:
    if context.state.tool_failures.get(call.tool_name, 0) < MAX_FAILURES:
        return None
    return PreToolUseOutput(
        permission_decision=PermissionDecision.DENY,
        permission_decision_reason=f"{call.tool_name} keeps failing",
    )


@hooks.on_post_tool_use_failure
async def count_failure(
    call: PostToolUseFailureInput, context: HookContext
) -> PostToolUseFailureOutput:
    def add_one(state: SessionState) -> None:
        failures = state.tool_failures
        failures[call.tool_name] = failures.get(call.tool_name, 0) + 1

    count = context.update_state(add_one).tool_failures[call.tool_name]
    return PostToolUseFailureOutput(additional_context=f"Failure {count}: {call.error}")


@hooks.on_response_sent
def note_reply(reply: ResponseSentInput, _: HookContext) -> None:
    sent.append((reply.hook_type, reply.tool_call_id))


async def ask(hook_type: str, call_id: str, **more: str) -> object:
    """Play the runtime: send one request, and return the result that comes back."""
    params = {
        "sessionId": "s1",
        "hookType": hook_type,
        "input": {
            "sessionId": "s1",
            "timestamp": 1798192464468,
            "cwd": "/home/user/project",
            "toolName": "view",
            "toolArgs": {"path": "missing.txt"},
            "toolCallId": call_id,
            **more,
        },
    }
    wire: list[str] = []

    async def write(reply: HookReply) -> None:
        wire.append(json.dumps({"jsonrpc": "2.0", "id": 1, **reply.to_dict()}))

    await hooks.respond(params, write)
    return json.loads(wire[0])["result"]


async def main() -> None:
    assert hooks.has_hooks

    assert await ask("preToolUse", "call-1") == {}
    assert await ask("postToolUseFailure", "call-1", error="No such file") == {
        "output": {"additionalContext": "Failure 1: No such file"}
    }
    assert sent == [("preToolUse", "call-1"), ("postToolUseFailure", "call-1")]

    await ask("postToolUseFailure", "call-2", error="No such file")
    assert await ask("preToolUse", "call-3") == {
        "output": {
            "permissionDecision": "deny",
            "permissionDecisionReason": "view keeps failing",
        }
    }

    hooks.close_session("s1")
    assert await ask("preToolUse", "call-4") == {}


if __name__ == "__main__":
    asyncio.run(main())
