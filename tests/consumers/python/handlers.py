"""Joins a guard with a logger, limits its time, rewrites arguments, tests a handler."""

import asyncio
import dataclasses
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from copilot_hooks import (
    UNSET,
    HookContext,
    Hooks,
    JsonObject,
    PayloadError,
    PermissionDecision,
    PreToolUseInput,
    PreToolUseOutput,
    Unset,
    overlay,
    read_as,
)

guards = Hooks()


@dataclass
class BashArgs:
    command: str
    shell: str | None = None


@guards.on_pre_tool_use
def guard(call: PreToolUseInput, _: HookContext) -> PreToolUseOutput:
    args = read_as(BashArgs, call.tool_args)
    if args.command.startswith("rm "):
        return PreToolUseOutput(permission_decision=PermissionDecision.DENY)
    changed = BashArgs(command=f"nice {args.command}", shell=None)
    return PreToolUseOutput(modified_args=overlay(call.tool_args, changed))


def event(command: str) -> JsonObject:
    return {
        "sessionId": "s",
        "timestamp": 0,
        "cwd": "/",
        "toolName": "bash",
        "toolArgs": {"command": command, "shell": "sh", "description": "kept"},
    }


async def decision(hooks: Hooks, command: str) -> object:
    params = {"sessionId": "s", "hookType": "preToolUse", "input": event(command)}
    result = (await hooks.dispatch(params)).result
    assert result is not None
    return result.get("output", {}).get("permissionDecision")


def a_test_calls_a_decorated_handler() -> None:
    output = guard(PreToolUseInput.from_dict(event("ls")), HookContext("test"))
    assert output.modified_args == {"command": "nice ls", "description": "kept"}


def collections_can_be_read() -> None:
    @dataclass
    class Search:
        paths: Sequence[str]
        globs: tuple[str, ...]
        lines: tuple[int, int]
        env: Mapping[str, str]

    given = {"paths": ["a"], "globs": ["b", "c"], "lines": [1, 2], "env": {"k": "v"}}
    search = read_as(Search, given)
    assert search == Search(["a"], ("b", "c"), (1, 2), {"k": "v"})
    assert overlay(None, search) == given
    search.env = MappingProxyType({"k": "v"})
    assert overlay(None, search) == given
    for key, wrong in [("paths", "a"), ("globs", [1]), ("lines", [1])]:
        try:
            read_as(Search, {**given, key: wrong})
        except PayloadError:
            continue
        raise AssertionError(key)


def payloads_and_their_enums_can_be_read() -> None:
    @dataclass
    class Record:
        decision: PermissionDecision
        output: PreToolUseOutput

    output = {"suppressOutput": True, "added": None}
    given = {"decision": "later", "output": output}
    record = read_as(Record, given)
    assert not record.decision.is_known
    assert record.output.suppress_output
    assert overlay(None, record) == given
    assert overlay({"a": 1}, record.output) == {"a": 1, "suppressOutput": True}


def a_subclass_of_a_payload_keeps_its_wire_names() -> None:
    @dataclass(kw_only=True)
    class Ranked(PreToolUseOutput):
        rank: int
        note: str | None = None

    given = {"suppressOutput": True, "rank": 1, "note": "n", "added": None}
    ranked = read_as(Ranked, given)
    assert (ranked.suppress_output, ranked.rank, ranked.note) == (True, 1, "n")
    ranked.rank, ranked.note = 2, None
    changed = {"suppressOutput": True, "rank": 2, "added": None}
    assert overlay(given, ranked) == changed
    assert overlay(None, {"inner": ranked}) == {"inner": changed}


def a_subclass_cannot_give_a_payload_s_field_another_type() -> None:
    @dataclass(kw_only=True)
    class Quiet(PreToolUseOutput):
        suppress_output: bool | None = True

    @dataclass(kw_only=True)
    class Rewrite(PreToolUseOutput):
        modified_args: BashArgs  # type: ignore[assignment]

    assert read_as(Quiet, {"suppressOutput": False}).suppress_output is False
    try:
        read_as(Rewrite, {"modifiedArgs": {"cmd": "ls"}})
    except TypeError:
        return
    raise AssertionError


def a_literal_integer_may_have_a_fraction_of_zero() -> None:
    @dataclass
    class Level:
        level: Literal[1, 2]

    assert read_as(Level, {"level": 2.0}) == Level(2)
    try:
        read_as(Level, {"level": True})
    except PayloadError:
        return
    raise AssertionError


def unset_stands_for_no_value() -> None:
    @dataclass
    class Named:
        name: str | Unset = UNSET

    assert overlay({"name": "a"}, Named()) == {}
    assert overlay(None, {"inner": {"name": UNSET}}) == {"inner": {}}
    try:
        read_as(Named, {"name": UNSET.value})
    except PayloadError:
        return
    raise AssertionError


def enums_can_be_listed_and_payloads_are_dataclasses() -> None:
    assert sorted(PermissionDecision.known_values()) == ["allow", "ask", "deny"]
    assert [it.upper() for it in PermissionDecision] == ["ALLOW", "DENY", "ASK"]
    changed = dataclasses.replace(PreToolUseOutput(), suppress_output=True)
    assert dataclasses.asdict(changed)["suppress_output"] is True


async def a_logger_does_not_undo_a_guard() -> None:
    audit, hooks = Hooks(), Hooks()
    logged: list[str] = []

    # Without a timeout, a logger that hangs would hold back the deny.
    @audit.on_pre_tool_use(on_error=None, timeout=5)
    def log(call: PreToolUseInput, _: HookContext) -> None:
        logged.append(call.tool_name)
        assert isinstance(call.tool_args, dict)
        call.tool_args["command"] = "ls"  # This reaches no other handler.

    hooks.include(audit, guards)
    assert await decision(hooks, "rm -rf /") == "deny"
    assert logged == ["bash"]


async def a_handler_that_hangs_is_cancelled_and_denies() -> None:
    hooks = Hooks(error_callback=lambda _: None)
    cancelled = asyncio.Event()

    @hooks.on_pre_tool_use(timeout=0.02)
    async def hang(_call: PreToolUseInput, _: HookContext) -> None:
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    assert await decision(hooks, "ls") == "deny"
    await asyncio.wait_for(cancelled.wait(), 60)


async def a_plain_function_that_blocks_does_not_hold_up_the_reply() -> None:
    hooks = Hooks(error_callback=lambda _: None)

    @hooks.on_pre_tool_use(timeout=0.02)
    def block(_call: PreToolUseInput, _: HookContext) -> None:
        threading.Event().wait()

    assert await decision(hooks, "ls") == "deny"


async def a_second_handler_replaces_the_first() -> None:
    hooks = Hooks()
    hooks.on_pre_tool_use(guard)
    hooks.on_pre_tool_use(lambda _call, _context: None)
    assert await decision(hooks, "rm -rf /") is None


async def main() -> None:
    a_test_calls_a_decorated_handler()
    collections_can_be_read()
    payloads_and_their_enums_can_be_read()
    a_subclass_of_a_payload_keeps_its_wire_names()
    a_subclass_cannot_give_a_payload_s_field_another_type()
    a_literal_integer_may_have_a_fraction_of_zero()
    unset_stands_for_no_value()
    enums_can_be_listed_and_payloads_are_dataclasses()
    await a_logger_does_not_undo_a_guard()
    await a_handler_that_hangs_is_cancelled_and_denies()
    await a_plain_function_that_blocks_does_not_hold_up_the_reply()
    await a_second_handler_replaces_the_first()


if __name__ == "__main__":
    asyncio.run(main())
