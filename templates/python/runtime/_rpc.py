"""Answers the requests of a runtime, over any transport."""

from __future__ import annotations

import asyncio
import inspect
import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from . import _codec
from ._registry import ErrorCallback, HookError, Registration, failure
from ._state import HookContext
from ._values import JsonObject, PayloadError

_Action: TypeAlias = Callable[[], Awaitable[None]]

_INVALID_PARAMS = -32602
_INTERNAL_ERROR = -32603

_logger = logging.getLogger(__package__)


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
        self._handlers: dict[str, Registration] = {}
        self._listeners: dict[str, Registration] = {}
        self._sessions: dict[str, HookContext] = {}

    @property
    def has_hooks(self) -> bool:
        """Whether any handler is registered. Hosts pass it on create and on resume."""
        return bool(self._handlers or self._listeners)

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
            return await self._refuse(_INVALID_PARAMS, error)

        hook = self._handlers.get(hook_type)
        if hook is None:
            return self._accept({}, params, None)

        code, context = _INVALID_PARAMS, None
        try:
            session_id = _codec.take(request, "sessionId", _codec.string)
            payload = _codec.take(request, "input", hook.read)
            code, context = _INTERNAL_ERROR, self._context(session_id)
            output = hook.handler(payload, context)
            if hasattr(output, "__await__"):
                output = await output
            if output is None or hook.write is None:
                return self._accept({}, params, context)
            result = {"output": _codec.at("output", output, hook.write)}
            return self._accept(result, params, context)
        except BaseException as cause:
            if _interrupts_host(cause):
                raise
            error = failure(hook_type, cause)

        if hook.on_error is None:
            return await self._refuse(code, error)
        reply = self._accept({"output": json.loads(hook.on_error)}, params, context)
        await self._report(error)
        return reply

    def close_session(self, session_id: str) -> None:
        """Free a session's state. Handlers still running cannot bring it back."""
        self._sessions.pop(session_id, None)

    def _register(self, hook: Registration) -> None:
        hooks = self._handlers if hook.copied is None else self._listeners
        hooks[hook.hook_type] = hook

    def _context(self, session_id: object) -> HookContext:
        if not isinstance(session_id, str):
            return HookContext("")
        known = self._sessions.get(session_id)
        return known or self._sessions.setdefault(session_id, HookContext(session_id))

    def _accept(
        self, result: JsonObject, params: object, context: HookContext | None
    ) -> HookReply:
        """Make a reply that fires the listeners once it is sent."""
        if not self._listeners:
            return HookReply({"result": result})
        request = _codec.properties(params)
        # Looked up now, as the session may be closed before the reply is sent.
        context = context or self._context(request.get("sessionId"))
        return HookReply({"result": result}, partial(self._fire, request, context))

    async def _fire(self, request: JsonObject, context: HookContext) -> None:
        for hook_type, hook in sorted(self._listeners.copy().items()):
            try:
                await _call(hook.handler, _copy_input(hook, request), context)
            except BaseException as cause:
                if _interrupts_host(cause):
                    raise
                await self._report(failure(hook_type, cause))

    async def _refuse(self, code: int, error: HookError) -> HookReply:
        reply = HookReply({"error": {"code": code, "message": str(error)}})
        await self._report(error)
        return reply

    async def _report(self, error: HookError) -> None:
        try:
            await _call(self._error_callback, error)
        except BaseException as cause:
            if _interrupts_host(cause):
                raise
            _logger.exception("The error callback failed on: %s", error)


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


def _copy_input(hook: Registration, request: JsonObject) -> object:
    """Build a listener's input from the request, without what does not decode."""
    answered = request.get("input")
    source = answered | request if isinstance(answered, dict) else request
    copied = {key: source[key] for key in hook.copied or () if key in source}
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
