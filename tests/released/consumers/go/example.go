// A host that guards tool calls, counts their failures and audits its replies.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"

	hooks "example.com/copilot-hooks"
)

// guard denies a tool that has failed twice in this session.
func guard(_ context.Context, session *hooks.HookSession, input *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
	if session.State().ToolFailures[input.ToolName] < 2 {
		return nil, nil
	}
	return &hooks.PreToolUseOutput{
		PermissionDecision:       hooks.PermissionDecisionDeny,
		PermissionDecisionReason: hooks.Ptr(input.ToolName + " keeps failing"),
	}, nil
}

// countFailure remembers a failed call and gives the model a hint.
func countFailure(_ context.Context, session *hooks.HookSession, input *hooks.PostToolUseFailureInput) (*hooks.PostToolUseFailureOutput, error) {
	err := session.UpdateState(func(state *hooks.SessionState) error {
		state.ToolFailures[input.ToolName]++
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &hooks.PostToolUseFailureOutput{AdditionalContext: hooks.Ptr("Check the path: " + input.Error)}, nil
}

const (
	call = `{"sessionId": "s1", "hookType": "preToolUse", "input": {
		"sessionId": "s1", "timestamp": 1784203878038, "cwd": "/repo",
		"toolName": "view", "toolArgs": {"path": "notes.md"}, "toolCallId": "call-1"}}`
	failure = `{"sessionId": "s1", "hookType": "postToolUseFailure", "input": {
		"sessionId": "s1", "timestamp": 1784203878102.0, "cwd": "/repo",
		"toolName": "view", "toolArgs": {"path": "notes.md"}, "error": "no such file"}}`
)

func main() {
	var answered []string
	var dispatcher hooks.Dispatcher
	dispatcher.OnPreToolUse(guard)
	dispatcher.OnPostToolUseFailure(countFailure)
	dispatcher.OnResponseSent(func(_ context.Context, _ *hooks.HookSession, input *hooks.ResponseSentInput) error {
		answered = append(answered, input.HookType)
		return nil
	})

	expect := func(params, want string) {
		// A real host's write sends the reply over its JSON-RPC connection.
		write := func(_ context.Context, reply *hooks.Reply) error {
			if string(reply.Result) != want {
				return fmt.Errorf("got %s (error: %v), want %s", reply.Result, reply.Error, want)
			}
			return nil
		}
		if err := dispatcher.Respond(context.Background(), json.RawMessage(params), write); err != nil {
			log.Fatal(err)
		}
	}
	hint := `{"output":{"additionalContext":"Check the path: no such file"}}`
	expect(call, `{}`)
	expect(failure, hint)
	expect(failure, hint)
	expect(call, `{"output":{"permissionDecision":"deny","permissionDecisionReason":"view keeps failing"}}`)
	dispatcher.CloseSession("s1")
	expect(call, `{}`)

	want := []string{"preToolUse", "postToolUseFailure", "postToolUseFailure", "preToolUse", "preToolUse"}
	if !slices.Equal(answered, want) {
		log.Fatalf("responseSent saw %v, want %v", answered, want)
	}
	fmt.Println("ok")
}
