from collections.abc import Callable
from typing import Any, NotRequired, TypedDict


class BaseInput(TypedDict):
    """What every input has."""
    sessionId: str
    workingDirectory: str


class AfterCallInput(BaseInput):
    """Input of the afterCall hook."""
    toolName: str
    callId: NotRequired[str]


class AfterCallOutput(TypedDict, total=False):
    """Output of the afterCall hook."""
    extraContext: str
    hideOutput: bool


AfterCallHandler = Callable[[AfterCallInput], AfterCallOutput]


class AfterCallFailureInput(BaseInput):
    """Input of the afterCallFailure hook."""
    errorText: str


class AfterCallFailureOutput(TypedDict, total=False):
    """Output of the afterCallFailure hook."""
    retryCount: int


AfterCallFailureHandler = Callable[[AfterCallFailureInput], AfterCallFailureOutput]


class PreHttpSendInput(BaseInput):
    """Input of the preHttpSend hook."""
    targetUrl: str


class PreHttpSendOutput(TypedDict, total=False):
    """Output of the preHttpSend hook."""
    allowSend: bool


PreHttpSendHandler = Callable[[PreHttpSendInput], PreHttpSendOutput]


class SessionEndInput(BaseInput):
    """Input of the sessionEnd hook."""
    exitReason: str


SessionEndHandler = Callable[[SessionEndInput], None]


class SessionStartInput(BaseInput):
    """Input of the sessionStart hook."""


SessionStartHandler = Callable[[SessionStartInput], None]


class Hooks(TypedDict, total=False):
    on_after_call: AfterCallHandler
    on_after_call_failure: AfterCallFailureHandler
    on_pre_http_send: PreHttpSendHandler
    on_session_end: SessionEndHandler
    on_session_start: SessionStartHandler


def invoke(hooks: Hooks, name: str, raw: Any) -> object:
    handlers: dict[str, Any] = {
        "afterCall": hooks.get("on_after_call"),
        "afterCallFailure": hooks.get("on_after_call_failure"),
        "preHttpSend": hooks.get("on_pre_http_send"),
        "sessionEnd": hooks.get("on_session_end"),
        "sessionStart": hooks.get("on_session_start"),
    }
    raw["workingDirectory"] = raw.pop("cwd", None)
    raw["exitReason"] = raw.pop("exit_reason", None)
    return handlers[name](raw)
