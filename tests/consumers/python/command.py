"""A command hook with optional tool arguments. An argument gives it little time."""

from __future__ import annotations

import asyncio
import atexit
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from copilot_hooks import (
    UNSET,
    Decision,
    Delete,
    Edit,
    Hooks,
    PreToolUseInput,
    PreToolUseOutput,
    Unset,
    overlay,
    read_as,
)


class Args(TypedDict):
    filePath: str
    limit: NotRequired[int | None]


@dataclass
class EditArgs:
    edit: Edit
    line: int | Unset | None = UNSET
    column: int | Unset | None = UNSET


guards, hooks, pool = Hooks(), Hooks(), ThreadPoolExecutor()


@guards.on_pre_tool_use(timeout=0.5 if sys.argv[1:] else None)
async def guard(call: PreToolUseInput) -> PreToolUseOutput | None:
    args = read_as(Args, call.tool_args)
    match args["filePath"]:
        case "secret":
            return PreToolUseOutput(decision=Decision.DENY)
        case "old":
            args["filePath"] = "new"
            return PreToolUseOutput(modified_args=overlay(call.tool_args, args))
        case "own types":
            read = read_as(EditArgs, call.tool_args)
            changed = overlay(call.tool_args, read) | overlay(None, {"copy": read.edit})
            decision = Decision.DENY if isinstance(read.edit, Delete) else None
            return PreToolUseOutput(decision=decision, modified_args=changed)
        case "slow":
            await asyncio.get_running_loop().run_in_executor(pool, time.sleep, 90)
        case "unchecked":
            # The guard gives up on a check, whose thread goes on.
            try:
                await asyncio.wait_for(asyncio.to_thread(time.sleep, 90), 0.01)
            except TimeoutError:
                return PreToolUseOutput(decision=Decision.DENY)
        case "long":
            # Signals keep arriving while the answer is written.
            signal.signal(signal.SIGALRM, lambda *_: None)
            signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
            atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)
            return PreToolUseOutput(reason="x" * 10_000_000)
    return None


atexit.register(print, "late")
hooks.include(guards)
hooks.main()
