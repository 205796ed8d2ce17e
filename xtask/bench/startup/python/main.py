"""A command hook that names the tool. With an argument, it does so on untyped JSON."""

import json
import sys

if len(sys.argv) > 1:
    print(json.dumps({"reason": json.load(sys.stdin)["tool_name"]}))
else:
    from copilot_hooks import Hooks, PreToolUseOutput

    hooks = Hooks()
    hooks.on_pre_tool_use(lambda call: PreToolUseOutput(reason=call.tool_name))
    hooks.main()
