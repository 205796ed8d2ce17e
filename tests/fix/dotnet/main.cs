using System;
using System.Text.Json;
using Acme;

var hooks = new Hooks
{
    OnAfterCall = input =>
    {
        Show(input, input.ToolName, input.CallId);
        return new AfterCallOutput { ExtraContext = "more", HideOutput = true };
    },
    OnAfterCallFailure = input =>
    {
        Show(input, input.ErrorText);
        return new AfterCallFailureOutput { RetryCount = 2 };
    },
    OnPreHttpSend = input =>
    {
        Show(input, input.TargetUrl);
        return new PreHttpSendOutput { AllowSend = true };
    },
    OnSessionEnd = input =>
    {
        Show(input, input.ExitReason);
        return null;
    },
};
Console.WriteLine(JsonSerializer.Serialize(hooks.Invoke(args[0], args[1])));

static void Show(Common input, params string?[] own) =>
    Console.WriteLine($"{input.SessionId} {input.WorkingDirectory} {string.Join(' ', own)}");
