"""Prints what an SDK hook sees of an input that a handler has changed."""

import asyncio

from copilot_hooks import Hooks

hooks = Hooks()
hooks.on_call(lambda call, _: call.args.update(text="changed"))
hooks.on_sent(lambda sent, _: print(sent.args["text"]))
given = {"args": {"text": "as it arrived"}}
params = {"sessionId": "s", "hookType": "call", "input": given}
asyncio.run(hooks.respond(params, lambda _: None))
