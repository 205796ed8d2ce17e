"""Times typed dispatch against an untyped parse and print, for each file of params."""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from copilot_hooks import HookContext, Hooks, PostToolUseInput, PostToolUseOutput

SECONDS_PER_FILE = 2
BYTES_PER_ROUND = 200_000

hooks = Hooks()


@hooks.on_post_tool_use
def echo(call: PostToolUseInput, _: HookContext) -> PostToolUseOutput:
    return PostToolUseOutput(modified_result=call.tool_result)


async def typed(text: str, repeats: int) -> str:
    for _ in range(repeats):
        reply = (await hooks.dispatch(json.loads(text))).to_json()
    return reply


async def untyped(text: str, repeats: int) -> str:
    for _ in range(repeats):
        printed = json.dumps(json.loads(text))
    return printed


async def measure(text: str) -> dict[str, int]:
    result = json.loads(text)["input"]["toolResult"]
    expected = {"result": {"output": {"modifiedResult": result}}}
    if json.loads(await typed(text, 1)) != expected:
        sys.exit("the reply does not hold the tool's result")

    repeats = max(1, BYTES_PER_ROUND // len(text))
    ways: list[Callable[[str, int], Awaitable[str]]] = [typed, untyped]
    rounds: dict[str, list[int]] = {way.__name__: [] for way in ways}
    deadline = time.monotonic() + SECONDS_PER_FILE
    while time.monotonic() < deadline:
        for way in ways:
            start = time.perf_counter_ns()
            await way(text, repeats)
            rounds[way.__name__].append((time.perf_counter_ns() - start) // repeats)
    return {name: min(times) for name, times in rounds.items()}


if __name__ == "__main__":
    for path in sys.argv[1:]:
        print(json.dumps(asyncio.run(measure(Path(path).read_text("utf-8")))))
