import json
import sys

from sdk import hooks


def handler(input_type, names, output_type=None, **output):
    """A TypedDict checks nothing, so this reads and writes only the keys that it declares."""

    def handle(value):
        keys = ["sessionId", "workingDirectory", *names]
        print(*(value[key] for key in keys if key in input_type.__annotations__))
        return output_type and {key: output[key] for key in output_type.__annotations__}

    return handle


handlers = {
    "on_after_call": handler(
        hooks.AfterCallInput,
        ["toolName", "callId"],
        hooks.AfterCallOutput,
        extraContext="more",
        hideOutput=True,
    ),
    "on_after_call_failure": handler(
        hooks.AfterCallFailureInput,
        ["errorText"],
        hooks.AfterCallFailureOutput,
        retryCount=2,
    ),
    "on_pre_http_send": handler(
        hooks.PreHttpSendInput,
        ["targetUrl"],
        hooks.PreHttpSendOutput,
        allowSend=True,
    ),
    "on_session_end": handler(
        hooks.SessionEndInput,
        ["exitReason"],
    ),
}
declared = {name: handlers.get(name) for name in hooks.Hooks.__annotations__}
print(json.dumps(hooks.invoke(declared, sys.argv[1], json.loads(sys.argv[2]))))
