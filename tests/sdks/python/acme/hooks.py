"""Hooks, such as "afterCall", whose handler is on_after_call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict

from pydantic import Field

from ._base import Event, Model


# cut afterCall input
class AfterCallEvent(Event):
    """A tool ran."""

    tool_name: str  # cut afterCall toolName
    call_id: str | None = None  # cut afterCall callId
    # end cut


# cut afterCall output
class AfterCallResult(Model):
    extra_context: str | None = None  # cut afterCall extraContext
    hide_output: bool | None = None
    # end cut


class AfterCallFailureEvent(Event):
    error_text: str


class AfterCallFailureResult(TypedDict, total=False):
    retryCount: int


class PreHTTPSendEvent(Event):
    target_url: str


class PreHTTPSendResult(Model):
    allow_send: bool | None = None


class SessionEndEvent(Event):
    reason: str = Field(
        alias="exit_reason",  # cut sessionEnd exit_reason
    )


# cut afterCall handler
AfterCallCallback = Callable[[AfterCallEvent], AfterCallResult]
# end cut
AfterCallFailureCallback = Callable[[AfterCallFailureEvent], AfterCallFailureResult]
PreHTTPSendCallback = Callable[[PreHTTPSendEvent], PreHTTPSendResult]
SessionEndCallback = Callable[[SessionEndEvent], None]


@dataclass
class Hooks:
    on_after_call: AfterCallCallback | None = None  # cut afterCall registration
    on_after_call_failure: AfterCallFailureCallback | None = None
    on_pre_http_send: PreHTTPSendCallback | None = None
    on_session_end: SessionEndCallback | None = None

    def enabled(self) -> bool:
        return bool(
            self.on_session_end
            or self.on_after_call  # cut afterCall activation
            or self.on_after_call_failure
            or self.on_pre_http_send
        )

    def invoke(self, name: str, raw: dict[str, Any]) -> object:
        if name == "sessionEnd" and self.on_session_end:
            return self.on_session_end(SessionEndEvent(**raw))
        # cut afterCall dispatch
        elif name == "afterCall" and self.on_after_call:
            return self.on_after_call(AfterCallEvent(**raw))
        # end cut
        elif name == "afterCallFailure" and self.on_after_call_failure:
            return self.on_after_call_failure(AfterCallFailureEvent(**raw))
        elif name == "preHttpSend" and self.on_pre_http_send:
            return self.on_pre_http_send(PreHTTPSendEvent(**raw))
        return None
