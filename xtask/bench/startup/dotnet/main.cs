// A command hook that names the tool. With an argument, it does so on untyped JSON.
using System;
using System.Text.Json.Nodes;

using Copilot.Hooks;

if (args.Length > 0)
{
    JsonNode? json = JsonNode.Parse(Console.OpenStandardInput());
    Console.WriteLine(new JsonObject { ["reason"] = (string?)json?["tool_name"] }.ToJsonString());
    return 0;
}

return await new HookDispatcher().OnPreToolUse((input, _) => new PreToolUseOutput { Reason = input.ToolName }).RunAsync();
