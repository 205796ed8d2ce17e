"""Answers the requests of a runtime, over any transport."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextvars
import inspect
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from . import _codec
from ._registry import (
    Declaration,
    ErrorCallback,
    HookError,
    Route,
    Routes,
    combined,
    copy_of,
    failure,
    timed_out,
)
from ._state import HookContext
from ._values import JsonObject, PayloadError

_Action: TypeAlias = Callable[[], Awaitable[None]]
_Outcome: TypeAlias = tuple[object, BaseException | None]

_INVALID_PARAMS = -32602
_INTERNAL_ERROR = -32603

_logger = logging.getLogger(__package__)

# The event loop holds a task only weakly, and nobody else waits for one that is late.
_running: set[asyncio.Task[_Outcome]] = set()


@dataclass(frozen=True, kw_only=True, slots=True)
class ReplyError:
    """The error of a JSON-RPC response."""

    code: int
    message: str


class HookReply:
    """The answer to one request, as `dispatch` gives it: a result or an error."""

    __slots__ = ("_body", "_json", "_when_sent")

    def __init__(self, body: JsonObject, when_sent: _Action | None = None) -> None:
        self._body = body
        # Encoding here makes an output that is no JSON a failure of its handler,
        # instead of a surprise in the host's transport.
        self._json = _codec.dumps(body)
        self._when_sent = [] if when_sent is None else [when_sent]

    @property
    def result(self) -> JsonObject | None:
        """The JSON-RPC result, unless the reply is an error."""
        return self._body.get("result")

    @property
    def error(self) -> ReplyError | None:
        """The JSON-RPC error, unless the reply is a result."""
        return ReplyError(**self._body["error"]) if "error" in self._body else None

    def to_dict(self) -> JsonObject:
        """Return `{"result": ...}` or `{"error": ...}`, to merge into a response."""
        return self._body.copy()

    def to_json(self) -> str:
        """Return the JSON text of `to_dict()`."""
        return self._json

    async def mark_sent(self) -> None:
        """Say that the reply has been written, and run the hooks that wait for that.

        Only the first call on a result does anything.
        """
        try:
            fire = self._when_sent.pop()  # Atomic, so two threads cannot both win.
        except IndexError:
            return
        await fire()

    def __repr__(self) -> str:
        return f"<HookReply {self._json}>"


class Dispatcher:
    """The part of `Hooks` that is the same for every hook."""

    def __init__(self, *, error_callback: ErrorCallback | None = None) -> None:
        """Start with no handlers.

        `error_callback`, which may be `async`, hears of every failure, also of one that
        an `on_error` output answers. Without it, failures are logged.
        """
        self._error_callback = _log if error_callback is None else error_callback
        self._handlers = Routes()
        self._listeners = Routes()
        self._sessions: dict[str, HookContext] = {}

    @property
    def has_hooks(self) -> bool:
        """Whether any handler is registered. Hosts pass it on create and on resume."""
        return bool(self._handlers.all() or self._listeners.all())

    def include(self, *others: Dispatcher) -> None:
        """Join other sets of handlers to this one.

        For each hook, this set's own handler runs first, then theirs in order, and the
        outputs are combined. They use this set's sessions and error callback. A
        handler that they get later counts too.
        """
        for other in others:
            self._include(other)

    def _include(self, other: Dispatcher) -> None:
        self._handlers.included.append(other._handlers)
        self._listeners.included.append(other._listeners)

    async def respond(
        self, params: object, write: Callable[[HookReply], Awaitable[object] | None]
    ) -> None:
        """Dispatch a request, `write` its reply, and then mark the reply as sent.

        What `write` raises is passed on, and the reply is then not marked.
        """
        reply = await self.dispatch(params)
        await _call(write, reply)
        await reply.mark_sent()

    async def dispatch(self, params: object) -> HookReply:
        """Answer the parsed params of a request: `{sessionId, hookType, input}`.

        A failure becomes a reply. Call `mark_sent` on the reply once it is written.
        """
        try:
            request = _codec.properties(params)
            hook_type = _codec.take(request, "hookType", _codec.string)
        except PayloadError as cause:
            error = failure(None, PayloadError(cause.problem, ("params", *cause.path)))
            await self._report(error)
            return _refusal(_INVALID_PARAMS, error)

        routes = self._handlers.of(hook_type)
        outputs: list[object] = []
        refusal = context = None
        readers = len(routes) + self._listeners_share(request.get("input"))
        for number, (hook, handler) in enumerate(routes, 1):
            code = _INVALID_PARAMS
            try:
                is_last = number == readers
                data = _codec.properties(request if is_last else copy_of(request))
                session_id = _codec.take(data, "sessionId", _codec.string)
                payload = _codec.take(data, "input", hook.read)
                code, context = _INTERNAL_ERROR, context or self._context(session_id)
                if hook.timeout is not None:
                    output = await _within(hook.timeout, handler, payload, context)
                elif hasattr(output := handler(payload, context), "__await__"):
                    output = await output
                if output is None or hook.write is None:
                    continue
                output = _codec.at("output", output, hook.write)
                if len(routes) == 1:
                    return self._accept({"output": output}, params, context)
                # An output that is no JSON is a failure of its own handler alone.
                _codec.dumps(output)
                outputs.append(output)
                continue
            except BaseException as cause:
                if _interrupts_host(cause):
                    raise
                error = failure(hook_type, cause)
            if hook.on_error is None:
                refusal = refusal or _refusal(code, error)
            else:
                outputs.append(copy_of(hook.on_error))
                if self._listeners.all():
                    context = context or self._context(request.get("sessionId"))
            await self._report(error)

        if outputs:
            result = {"output": combined(hook_type, outputs)}
            return self._accept(result, params, context)
        return refusal or self._accept({}, params, context)

    def close_session(self, session_id: str) -> None:
        """Free a session's state. Handlers still running cannot bring it back."""
        self._sessions.pop(session_id, None)

    def _listeners_share(self, data: object) -> bool:
        """Tell whether a listener reads a part of an input that a handler could change."""
        listeners = self._listeners.all()
        if not listeners or not isinstance(data, dict):
            return False
        keys = (key for hook, _ in listeners for key in hook.copied or ())
        return any(isinstance(data.get(key), (dict, list)) for key in keys)

    def _context(self, session_id: object) -> HookContext:
        if not isinstance(session_id, str):
            return HookContext("")
        known = self._sessions.get(session_id)
        return known or self._sessions.setdefault(session_id, HookContext(session_id))

    def _accept(
        self, result: JsonObject, params: object, context: HookContext | None
    ) -> HookReply:
        """Make a reply that fires the listeners once it is sent."""
        listeners = self._listeners.all()
        if not listeners:
            return HookReply({"result": result})
        request = _codec.properties(params)
        # Looked up now, as the session may be closed before the reply is sent.
        context = context or self._context(request.get("sessionId"))
        fire = partial(self._fire, listeners, request, context)
        return HookReply({"result": result}, fire)

    async def _fire(
        self, listeners: list[Route], request: JsonObject, context: HookContext
    ) -> None:
        for hook, handler in listeners:
            try:
                payload = _copy_input(hook, request, shared=len(listeners) > 1)
                if hook.timeout is None:
                    await _call(handler, payload, context)
                else:
                    await _within(hook.timeout, handler, payload, context)
            except BaseException as cause:
                if _interrupts_host(cause):
                    raise
                await self._report(failure(hook.hook_type, cause))

    async def _report(self, error: HookError) -> None:
        try:
            await _call(self._error_callback, error)
        except BaseException as cause:
            if _interrupts_host(cause):
                raise
            _logger.exception("The error callback failed on: %s", error)


def _refusal(code: int, error: HookError) -> HookReply:
    return HookReply({"error": {"code": code, "message": str(error)}})


async def _within(
    seconds: float, handler: Callable[..., object], *arguments: object
) -> object:
    """Call a handler, and give up on it after `seconds` without waiting for its end."""
    deadline = time.monotonic() + seconds
    task = asyncio.create_task(_outcome_of(partial(handler, *arguments)))
    _running.add(task)
    task.add_done_callback(_running.discard)
    try:
        await asyncio.wait([task], timeout=seconds)
    finally:
        cancelled = task.cancel()
    # A handler that blocks the event loop keeps the wait from ending in time.
    if cancelled or time.monotonic() > deadline:
        raise timed_out(seconds)
    output, cause = task.result()
    if cause is not None:
        raise cause
    return output


async def _outcome_of(call: Callable[[], object]) -> _Outcome:
    """Run a handler. It catches all, as `SystemExit` in a task would stop the loop."""
    output: object
    try:
        if inspect.iscoroutinefunction(call):
            output = call()
        else:
            output, cause = await asyncio.wrap_future(_in_thread(call))
            if cause is not None:
                return None, cause
        return await output if inspect.isawaitable(output) else output, None
    except BaseException as raised:  # noqa: BLE001
        return None, raised


def _in_thread(call: Callable[[], object]) -> concurrent.futures.Future[_Outcome]:
    """Run a plain function, which may block. A pool's thread would hold up the exit."""
    future: concurrent.futures.Future[_Outcome] = concurrent.futures.Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result((call(), None))
        except BaseException as cause:  # noqa: BLE001
            future.set_result((None, cause))

    run = contextvars.copy_context().run
    threading.Thread(target=run, args=[work], daemon=True).start()
    return future


async def _call(function: Callable[..., object], *arguments: object) -> None:
    result = function(*arguments)
    if inspect.isawaitable(result):
        await result


def _log(error: HookError) -> None:
    hook_type = error.hook_type or "request"
    _logger.error("Hook %s failed: %s", hook_type, error, exc_info=error.__cause__)


def _interrupts_host(error: BaseException) -> bool:
    """Tell the host being stopped from a handler that failed, as by `sys.exit`."""
    if isinstance(error, asyncio.CancelledError):
        # A handler can also get this from some other task that it awaits.
        task = asyncio.current_task()
        return task is None or task.cancelling() > 0
    return isinstance(error, (KeyboardInterrupt, GeneratorExit))


def _copy_input(hook: Declaration, request: JsonObject, *, shared: bool) -> object:
    """Build a listener's input from the request, without what does not decode."""
    answered = request.get("input")
    source = answered | request if isinstance(answered, dict) else request
    copied = {key: source[key] for key in hook.copied or () if key in source}
    if shared:
        copied = _codec.json_object(copy_of(copied))
    dropped: dict[object, PayloadError] = {}
    while True:
        try:
            return _codec.at("input", copied, hook.read)
        except PayloadError as error:
            key = str(error.path[1])
            if key not in copied:
                raise dropped.get(key, error) from None
            dropped[key] = error
            del copied[key]
