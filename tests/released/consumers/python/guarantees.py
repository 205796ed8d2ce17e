"""What the dispatcher guarantees about order, concurrency and failure."""

import asyncio
import copy
import gc
import math
import pickle
import sys
import threading
import typing
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

import copilot_hooks as sdk
from copilot_hooks import HookContext, HookReply, PreToolUseOutput, SessionState

DENY = {
    "output": {
        "permissionDecision": "deny",
        "permissionDecisionReason": "The preToolUse hook failed.",
    }
}


def request(
    hook: str = "preToolUse", session: str = "s", **more: object
) -> sdk.JsonObject:
    call = {"toolName": "view", "toolArgs": {}, "error": "no", **more}
    base = {"sessionId": session, "timestamp": 1798192464468, "cwd": "/"}
    return {"sessionId": session, "hookType": hook, "input": base | call}


def add_one(state: SessionState) -> None:
    state.tool_calls += 1


def live_sessions() -> int:
    gc.collect()
    return sum(isinstance(value, HookContext) for value in gc.get_objects())


class Fixture(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        self.errors: list[sdk.HookError] = []
        self.sent: list[sdk.ResponseSentInput] = []
        self.hooks = sdk.Hooks(error_callback=self.errors.append)

    def listen(self) -> None:
        self.hooks.on_response_sent(lambda reply, _: self.sent.append(reply))

    async def context(self, session: str = "s") -> HookContext:
        seen: list[HookContext] = []
        self.hooks.on_agent_stop(lambda _, context: seen.append(context))
        await self.hooks.dispatch(request("agentStop", session))
        return seen[0]


class Order(Fixture):
    async def test_response_sent_waits_for_the_write(self) -> None:
        self.listen()
        started, gate = asyncio.Event(), asyncio.Event()

        async def write(_: HookReply) -> None:
            started.set()
            await gate.wait()

        task = asyncio.create_task(self.hooks.respond(request(), write))
        await started.wait()
        assert not self.sent
        gate.set()
        await task
        assert len(self.sent) == 1

    async def test_a_failed_write_reaches_the_host(self) -> None:
        self.listen()

        def write(_: HookReply) -> None:
            raise BrokenPipeError

        with self.assertRaises(BrokenPipeError):
            await self.hooks.respond(request(), write)
        assert not self.sent

    async def test_marking_twice_fires_once(self) -> None:
        self.listen()
        reply = await self.hooks.dispatch(request())
        assert not self.sent
        await asyncio.gather(reply.mark_sent(), reply.mark_sent())
        await reply.mark_sent()
        assert len(self.sent) == 1

    async def test_ids_tie_interleaved_calls_together(self) -> None:
        seen: list[tuple[str, str | None]] = []
        gates = {"a": asyncio.Event(), "b": asyncio.Event()}

        @self.hooks.on_pre_tool_use
        async def _(call: sdk.PreToolUseInput, _: HookContext) -> None:
            await gates[call.tool_call_id or ""].wait()
            seen.append(("pre", call.tool_call_id))

        self.hooks.on_post_tool_use_failure(
            lambda call, _: seen.append(("failure", call.tool_call_id))
        )
        self.hooks.on_response_sent(
            lambda reply, _: seen.append((reply.hook_type, reply.tool_call_id))
        )

        async def call(name: str) -> None:
            for hook in ("preToolUse", "postToolUseFailure"):
                await self.hooks.respond(request(hook, toolCallId=name), lambda _: None)

        tasks = {name: asyncio.create_task(call(name)) for name in "ab"}
        for name in "ba":
            gates[name].set()
            await tasks[name]
        steps = ("pre", "preToolUse", "failure", "postToolUseFailure")
        assert seen == [(step, name) for name in "ba" for step in steps]


class State(Fixture):
    async def test_threads_and_tasks_lose_and_leak_nothing(self) -> None:
        threads, sessions, rounds = 10, 100, 10
        start = threading.Barrier(threads)
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)

        @self.hooks.on_pre_tool_use
        async def _(call: sdk.PreToolUseInput, context: HookContext) -> None:
            def count(state: SessionState) -> None:
                add_one(state)
                state.tool_failures[call.session_id] = state.tool_calls

            await asyncio.sleep(0)
            context.update_state(count)

        async def work() -> None:
            names = [str(session) for session in range(sessions) for _ in range(rounds)]
            calls = [self.hooks.dispatch(request(session=name)) for name in names]
            start.wait()
            await asyncio.gather(*calls)

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda _: asyncio.run(work()), range(threads)))
        assert not self.errors
        for session in map(str, range(sessions)):
            state = (await self.context(session)).state
            assert state.tool_calls == threads * rounds
            assert state.tool_failures == {session: threads * rounds}

    async def test_only_open_sessions_hold_memory(self) -> None:
        before = live_sessions()
        await self.hooks.dispatch(request(session="no handler"))
        (await self.context()).update_state(add_one)
        assert live_sessions() == before + 1
        self.hooks.close_session("s")
        self.hooks.on_agent_stop(lambda *_: None)
        assert live_sessions() == before
        assert (await self.context()).state.tool_calls == 0

    async def test_work_in_flight_does_not_revive_a_session(self) -> None:
        def count(_: object, context: HookContext) -> None:
            self.hooks.close_session("s")
            context.update_state(add_one)

        def count_again(_: object, context: HookContext) -> None:
            context.update_state(add_one)

        self.hooks.on_pre_tool_use(count)
        self.hooks.on_response_sent(count_again)
        for hook in ("preToolUse", "unknown"):
            reply = await self.hooks.dispatch(request(hook))
            self.hooks.close_session("s")
            await reply.mark_sent()
            assert (await self.context()).state.tool_calls == 0
        assert not self.errors

    async def test_a_failed_update_changes_nothing(self) -> None:
        context = await self.context()
        context.update_state(lambda state: replace(state, tool_calls=7))

        def fail(state: SessionState) -> None:
            state.tool_failures["view"] = 1
            raise LookupError

        with self.assertRaises(LookupError):
            context.update_state(fail)
        with self.assertRaises(sdk.PayloadError):
            context.update_state(lambda state: replace(state, tool_calls=2**64))
        with self.assertRaises(RuntimeError):
            context.update_state(lambda _: context.update_state(add_one))
        context.state.tool_failures["a snapshot"] = 1
        assert context.state == SessionState(tool_calls=7, tool_failures={})


class Failure(Fixture):
    async def fails_closed(self, handler: Callable[..., Any], **more: object) -> str:
        self.errors.clear()
        self.hooks.on_pre_tool_use(handler)
        reply = await self.hooks.dispatch(request("preToolUse", "s", **more))
        assert reply.result == DENY
        [error] = self.errors
        return str(error)

    async def test_whatever_a_handler_raises(self) -> None:
        def recurse(call: object, context: object) -> None:
            recurse(call, context)

        async def await_a_cancelled_task(*_: object) -> None:
            other = asyncio.get_running_loop().create_future()
            other.cancel()
            await other

        assert "SystemExit" in await self.fails_closed(lambda *_: sys.exit(2))
        assert "RecursionError" in await self.fails_closed(recurse)
        assert "CancelledError" in await self.fails_closed(await_a_cancelled_task)

    async def test_outputs_that_cannot_be_encoded(self) -> None:
        cycle: list[object] = []
        cycle.append(cycle)
        fields: list[dict[str, Any]] = [
            {"modified_args": {"a": math.nan}},
            {"modified_args": {"a": object()}},
            {"modified_args": cycle},
            {"suppress_output": 1},
            {"permission_decision": "Deny"},
        ]
        outputs = [*(PreToolUseOutput(**it) for it in fields), {"a": "dict"}]
        for output in outputs:
            await self.fails_closed(lambda *_, output=output: output)

    async def test_a_very_deep_payload(self) -> None:
        deep: list[object] = []
        for _ in range(100_000):
            deep = [deep]
        await self.fails_closed(
            lambda call, _: PreToolUseOutput(modified_args=call.tool_args),
            toolArgs=deep,
        )

    async def test_a_failing_error_callback_is_logged(self) -> None:
        hooks = sdk.Hooks(error_callback=lambda _: sys.exit(1))
        hooks.on_pre_tool_use(on_error=None)(lambda *_: sys.exit(1))
        with self.assertLogs("copilot_hooks"):
            reply = await hooks.dispatch(request())
        assert reply.error == sdk.ReplyError(code=-32603, message="SystemExit: 1")

    async def test_cancelling_the_host_propagates(self) -> None:
        started = asyncio.Event()

        @self.hooks.on_pre_tool_use
        async def _(*_: object) -> None:
            started.set()
            await asyncio.Event().wait()

        task = asyncio.create_task(self.hooks.dispatch(request()))
        await started.wait()
        task.cancel()
        with self.assertRaises(asyncio.CancelledError):
            await task
        assert not self.errors


class Payloads(unittest.TestCase):
    def test_instants_are_exact_and_aware(self) -> None:
        for millis in (-62135596800000, -1, 1798192464468, 253402300799999):
            call = sdk.AgentStopInput.from_dict(
                request(timestamp=millis + 0.5)["input"]
            )
            assert call.timestamp.tzinfo is UTC
            assert call.to_dict()["timestamp"] == millis
        east = datetime(1970, 1, 1, 1, tzinfo=timezone(timedelta(hours=1)))
        assert replace(call, timestamp=east).to_dict()["timestamp"] == 0
        with self.assertRaisesRegex(sdk.PayloadError, "^timestamp: .* time zone"):
            replace(call, timestamp=east.replace(tzinfo=None)).to_dict()

    def test_a_declared_property_wins_over_an_extra_one(self) -> None:
        extra = {"additionalContext": "extra", "modifiedArgs": None, "new": None}
        output = PreToolUseOutput(additional_context="own", extra_properties=extra)
        assert output.to_dict() == {"additionalContext": "own", "new": None}

    def test_an_unknown_enum_value_takes_an_explicit_call(self) -> None:
        assert sdk.PermissionDecision("deny") is sdk.PermissionDecision.DENY
        with self.assertRaisesRegex(ValueError, "Deny"):
            sdk.PermissionDecision("Deny")
        later = sdk.PermissionDecision.unknown("later")
        assert not later.is_known
        output = PreToolUseOutput(permission_decision=later)
        for clone in (copy.deepcopy(output), pickle.loads(pickle.dumps(output))):
            assert clone.to_dict() == {"permissionDecision": "later"}

    def test_annotations_resolve_at_run_time(self) -> None:
        assert typing.get_type_hints(sdk.SessionEndInput)["timestamp"] is datetime


if __name__ == "__main__":
    unittest.main()
