// Joins a guard with a logger, limits its time, rewrites a tool's arguments and
// tests a handler.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"time"

	hooks "example.com/copilot-hooks"
)

type bashArgs struct {
	Command string
	Seconds int     `json:"seconds"`
	Shell   *string `json:"shell"`
}

func guard(_ context.Context, _ *hooks.HookSession, input *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
	args, err := hooks.ReadJSONAs[bashArgs](input.ToolArgs)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(args.Command, "rm ") {
		return &hooks.PreToolUseOutput{PermissionDecision: hooks.PermissionDecisionDeny}, nil
	}
	args.Command, args.Seconds, args.Shell = "nice "+args.Command, args.Seconds*2, nil
	changed, err := hooks.OverlayJSON(input.ToolArgs, args)
	return &hooks.PreToolUseOutput{ModifiedArgs: changed}, err
}

func event(command string) []byte {
	return fmt.Appendf(nil, `{"sessionId": "s", "timestamp": 0, "cwd": "/", "toolName": "bash",
		"toolArgs": {"command": %q, "seconds": 5, "shell": "sh", "description": "kept"}}`, command)
}

func result(d *hooks.Dispatcher, command string) string {
	params := fmt.Appendf(nil, `{"sessionId": "s", "hookType": "preToolUse", "input": %s}`, event(command))
	reply := d.Dispatch(context.Background(), params)
	expect(reply.Err(), nil)
	return string(reply.Result)
}

func expect[T comparable](got, want T) {
	if got != want {
		log.Panicf("got %v, want %v", got, want)
	}
}

func aTestCallsAHandler() {
	session := hooks.NewHookSession("test")
	expect(session.ID(), "test")
	var input hooks.PreToolUseInput
	expect(json.Unmarshal(event("ls"), &input), nil)
	output, err := guard(context.Background(), session, &input)
	expect(err, nil)
	expect(fmt.Sprint(output.ModifiedArgs), "map[command:nice ls description:kept seconds:10]")
}

func aLoggerDoesNotUndoAGuard() {
	var logged string
	var guards, audit, all hooks.Dispatcher
	guards.OnPreToolUse(guard)
	audit.OnPreToolUse(func(_ context.Context, _ *hooks.HookSession, input *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
		logged = input.ToolName
		input.ToolArgs.(map[string]any)["command"] = "ls" // this reaches no other handler
		return nil, nil
	}, hooks.WithOnError[hooks.PreToolUseOutput](nil))
	// Without a timeout, a logger that hangs would hold back the deny.
	audit.SetPreToolUseTimeout(5 * time.Second)
	all.Include(&audit, &guards)
	expect(result(&all, "rm -rf /"), `{"output":{"permissionDecision":"deny"}}`)
	expect(logged, "bash")
}

func aHandlerThatHangsIsCanceledAndDenies() {
	cause := make(chan error)
	d := hooks.Dispatcher{ErrorHandler: func(context.Context, *hooks.DispatchError) {}}
	d.OnPreToolUse(func(ctx context.Context, _ *hooks.HookSession, _ *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
		<-ctx.Done()
		cause <- ctx.Err() // blocks until the reply is there
		return nil, nil
	})
	d.SetPreToolUseTimeout(20 * time.Millisecond)
	expect(strings.Contains(result(&d, "ls"), `"deny"`), true)
	expect(<-cause, context.DeadlineExceeded)
}

func aSetHandsItsTimeoutDownButLiftsNone() {
	var slow, middle hooks.Dispatcher
	all := hooks.Dispatcher{ErrorHandler: func(context.Context, *hooks.DispatchError) {}}
	slow.OnPreToolUse(func(context.Context, *hooks.HookSession, *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
		time.Sleep(20 * time.Millisecond)
		return nil, nil
	})
	middle.Include(&slow)
	middle.SetPreToolUseTimeout(0)
	all.Include(&middle)
	all.SetPreToolUseTimeout(time.Millisecond)
	expect(strings.Contains(result(&all, "ls"), `"deny"`), true)
	slow.SetPreToolUseTimeout(0)
	expect(result(&all, "ls"), "{}")
}

func includingNilPanicsAtOnce() {
	defer func() { expect(recover() != nil, true) }()
	new(hooks.Dispatcher).Include(nil)
}

func argumentsAreReadAsTheToolReadsThem() {
	type file struct {
		Path string `json:"filePath"`
	}
	type args struct {
		file
		Command string
		Edits   []*file
		Env     map[string]any
	}
	for _, text := range []string{
		`{"filePath": "secret", "filepath": "fine"}`,
		`{"filepath": "fine"}`,
		`{"command": "rm", "Command": "ls"}`,
		`{"edits": [{"filePath": "secret", "filepath": "fine"}]}`,
	} {
		_, err := hooks.ReadJSONAs[args](json.RawMessage(text))
		expect(strings.Contains(fmt.Sprint(err), "only in case"), true)
	}
	read, err := hooks.ReadJSONAs[args](json.RawMessage(`{"env": {"ID": 9007199254740993, "id": 1}}`))
	expect(err, nil)
	expect(fmt.Sprint(read.Env), "map[ID:9007199254740993 id:1]")
}

func onlyAFieldWithoutATagIsWrittenInAnyCase() {
	type tagged struct {
		Proxy string `json:"proxy"`
	}
	overlay := func(changed any) string {
		merged, err := hooks.OverlayJSON(map[string]any{"PROXY": "a"}, changed)
		expect(err, nil)
		return fmt.Sprint(merged)
	}
	expect(overlay(map[string]any{"proxy": "b"}), "map[PROXY:a proxy:b]")
	expect(overlay(map[string]any{"proxy": nil}), "map[PROXY:a]")
	expect(overlay(tagged{"b"}), "map[PROXY:a proxy:b]")
	expect(overlay(&struct{ Proxy string }{"b"}), "map[PROXY:b]")
}

func aNullableCanHoldATypeOfYourOwn() {
	type options struct {
		Depth int `json:"depth,omitempty"`
	}
	type args struct {
		Limit   hooks.Nullable[int]             `json:"limit"`
		Options hooks.Nullable[[]options]       `json:"options"`
		Raw     hooks.Nullable[json.RawMessage] `json:"raw"`
		Since   hooks.Nullable[time.Time]       `json:"since"`
	}
	read, err := hooks.ReadJSONAs[args](json.RawMessage(`{"limit": null, "options": [{"depth": 2}], "raw": 1, "since": 5}`))
	expect(err, nil)
	expect(read.Limit.IsNull(), true)
	read.Limit = hooks.NullableOf(3)
	merged, err := hooks.OverlayJSON(nil, read)
	expect(err, nil)
	expect(fmt.Sprint(merged), "map[limit:3 options:[map[depth:2]] raw:1 since:5]")
	_, err = hooks.ReadJSONAs[args](json.RawMessage(`{"options": [{"Depth": 2}]}`))
	expect(strings.Contains(fmt.Sprint(err), "only in case"), true)
}

func aSecondHandlerReplacesTheFirst() {
	var d hooks.Dispatcher
	d.OnPreToolUse(guard)
	d.OnPreToolUse(func(context.Context, *hooks.HookSession, *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
		return nil, nil
	})
	expect(result(&d, "rm -rf /"), "{}")
}

func main() {
	aTestCallsAHandler()
	aLoggerDoesNotUndoAGuard()
	aHandlerThatHangsIsCanceledAndDenies()
	aSetHandsItsTimeoutDownButLiftsNone()
	includingNilPanicsAtOnce()
	argumentsAreReadAsTheToolReadsThem()
	onlyAFieldWithoutATagIsWrittenInAnyCase()
	aNullableCanHoldATypeOfYourOwn()
	aSecondHandlerReplacesTheFirst()
}
