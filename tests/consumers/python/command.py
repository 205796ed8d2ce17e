"""A command hook with optional tool arguments. An argument gives it little time."""

from __future__ import annotations

import asyncio
import atexit
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NotRequired, TypedDict

from copilot_hooks import (
    Decision,
    Hooks,
    PreToolUseInput,
    PreToolUseOutput,
    overlay,
    read_as,
)


class Args(TypedDict):
    filePath: str
    limit: NotRequired[int]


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
        case "slow":
            await asyncio.get_running_loop().run_in_executor(pool, time.sleep, 90)
    return None


atexit.register(print, "late")
hooks.include(guards)
hooks.main()
