// Proves what single cases cannot: order, concurrency, the life of state and
// the containment of failures.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	hooks "example.com/copilot-hooks"
)

type (
	session = *hooks.HookSession
	before  = *hooks.PreToolUseInput
	verdict = *hooks.PreToolUseOutput
	sent    = *hooks.ResponseSentInput
)

const denied = `{"output":{"permissionDecision":"deny","permissionDecisionReason":"The preToolUse hook failed."}}`

var ctx = context.Background()

func main() {
	responseSentFollowsTheWrite()
	markingTwiceFiresOnce()
	toolCallIDTiesInterleavedCalls()
	concurrentUpdatesAreKept()
	closedSessionsAreFreed()
	inFlightWorkDoesNotReopen()
	failedUpdatesChangeNothing()
	failuresAreContained()
	payloadsWorkWithEncodingJSON()
	numbersAreExact()
	fmt.Println("ok")
}

func equal[T any](got, want T) {
	if !reflect.DeepEqual(got, want) {
		_, _, line, _ := runtime.Caller(1)
		fmt.Fprintf(os.Stderr, "line %d: got %v, want %v\n", line, got, want)
		os.Exit(1)
	}
}

func request(hook, sessionID, callID, args string) json.RawMessage {
	return fmt.Appendf(nil, `{"sessionId": %q, "input": {"sessionId": "sub", "timestamp": 1, "cwd": "/",
		"toolName": "view", "toolArgs": %s, "toolCallId": %q, "error": "gone",
		"toolResult": {"textResultForLlm": "", "resultType": "success"}}, "hookType": %q}`, sessionID, args, callID, hook)
}

func call(sessionID string) json.RawMessage {
	return request("preToolUse", sessionID, "call", "{}")
}

func increment(state *hooks.SessionState) error {
	state.ToolCalls++
	return nil
}

// toolCalls reads a session's count through a hook of its own.
func toolCalls(d *hooks.Dispatcher, sessionID string) (count int64) {
	d.OnPostToolUse(func(_ context.Context, s session, _ *hooks.PostToolUseInput) (*hooks.PostToolUseOutput, error) {
		count = s.State().ToolCalls
		return nil, nil
	})
	equal(string(d.Dispatch(ctx, request("postToolUse", sessionID, "", "{}")).Result), "{}")
	return count
}

// hold responds in the background, and returns once write has started. The
// function that it gives ends the write and waits for Respond.
func hold(d *hooks.Dispatcher, params json.RawMessage) (release func(error) error) {
	started, gate, done := make(chan struct{}), make(chan error), make(chan error)
	go func() {
		done <- d.Respond(ctx, params, func(context.Context, *hooks.Reply) error {
			close(started)
			return <-gate
		})
	}()
	<-started
	return func(outcome error) error {
		gate <- outcome
		return <-done
	}
}

func countSent(d *hooks.Dispatcher) *atomic.Int64 {
	var fired atomic.Int64
	d.OnResponseSent(func(context.Context, session, sent) error {
		fired.Add(1)
		return nil
	})
	return &fired
}

func parallel(n int, work func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Add(1)
		go func() {
			defer group.Done()
			work(i)
		}()
	}
	group.Wait()
}

func responseSentFollowsTheWrite() {
	var d hooks.Dispatcher
	fired := countSent(&d)
	release := hold(&d, call("s"))
	runtime.Gosched()
	equal(fired.Load(), 0)
	equal(release(nil), nil)
	equal(fired.Load(), 1)

	broken := errors.New("broken pipe")
	equal(hold(&d, call("s"))(broken), broken)
	equal(fired.Load(), 1)
}

func markingTwiceFiresOnce() {
	var d hooks.Dispatcher
	fired := countSent(&d)
	reply := d.Dispatch(ctx, call("s"))
	equal(fired.Load(), 0)
	parallel(8, func(int) { reply.MarkSent(ctx) })
	equal(fired.Load(), 1)
}

func toolCallIDTiesInterleavedCalls() {
	var d hooks.Dispatcher
	seen := map[string][]string{}
	note := func(id *string, event string) error {
		seen[*id] = append(seen[*id], event)
		return nil
	}
	d.OnPreToolUse(func(_ context.Context, _ session, in before) (verdict, error) {
		return nil, note(in.ToolCallID, "before")
	})
	d.OnPostToolUse(func(_ context.Context, _ session, in *hooks.PostToolUseInput) (*hooks.PostToolUseOutput, error) {
		return nil, note(in.ToolCallID, "success")
	})
	d.OnPostToolUseFailure(func(_ context.Context, _ session, in *hooks.PostToolUseFailureInput) (*hooks.PostToolUseFailureOutput, error) {
		return nil, note(in.ToolCallID, "failure")
	})
	d.OnResponseSent(func(_ context.Context, _ session, in sent) error {
		return note(in.ToolCallID, "sent "+in.HookType)
	})
	a := hold(&d, request("preToolUse", "s", "a", "{}"))
	b := hold(&d, request("preToolUse", "s", "b", "{}"))
	equal(b(nil), nil)
	b = hold(&d, request("postToolUseFailure", "s", "b", "{}"))
	equal(a(nil), nil)
	a = hold(&d, request("postToolUse", "s", "a", "{}"))
	equal(errors.Join(a(nil), b(nil)), nil)
	equal(seen, map[string][]string{
		"a": {"before", "sent preToolUse", "success", "sent postToolUse"},
		"b": {"before", "sent preToolUse", "failure", "sent postToolUseFailure"},
	})
}

func concurrentUpdatesAreKept() {
	var d hooks.Dispatcher
	d.OnPreToolUse(func(_ context.Context, s session, _ before) (verdict, error) {
		return nil, s.UpdateState(func(state *hooks.SessionState) error {
			state.ToolFailures[s.ID()]++
			runtime.Gosched()
			equal(state.ToolFailures, map[string]int64{s.ID(): state.ToolCalls + 1})
			return increment(state)
		})
	})
	fired := countSent(&d)
	parallel(10_000, func(i int) {
		d.Dispatch(ctx, call(strconv.Itoa(i%100))).MarkSent(ctx)
	})
	equal(fired.Load(), 10_000)
	for i := range 100 {
		equal(toolCalls(&d, strconv.Itoa(i)), 100)
	}
}

func liveMegabytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc >> 20)
}

func closedSessionsAreFreed() {
	var d hooks.Dispatcher
	// The megabyte is in the session's ID, so that even an empty entry shows.
	id := func(i int) string { return strconv.Itoa(i) + strings.Repeat("x", 1<<20) }
	start := liveMegabytes()
	for i := range 6 {
		d.Dispatch(ctx, call(id(i))).MarkSent(ctx)
	}
	equal(liveMegabytes()-start < 3, true)

	d.OnPreToolUse(func(_ context.Context, s session, _ before) (verdict, error) {
		return nil, s.UpdateState(increment)
	})
	for i := range 6 {
		d.Dispatch(ctx, call(id(i)))
	}
	equal(liveMegabytes()-start >= 5, true)
	for i := range 6 {
		d.CloseSession(id(i))
	}
	equal(liveMegabytes()-start < 3, true)
	equal(toolCalls(&d, id(0)), 0)
}

func inFlightWorkDoesNotReopen() {
	var d hooks.Dispatcher
	d.OnPreToolUse(func(_ context.Context, s session, _ before) (verdict, error) {
		d.CloseSession(s.ID())
		return nil, s.UpdateState(increment)
	})
	d.OnResponseSent(func(_ context.Context, s session, _ sent) error {
		return s.UpdateState(increment)
	})
	d.Dispatch(ctx, call("s")).MarkSent(ctx)
	equal(toolCalls(&d, "s"), 0)

	release := hold(&d, request("aNewerHook", "s", "", "{}"))
	d.CloseSession("s")
	equal(release(nil), nil)
	equal(toolCalls(&d, "s"), 0)
}

func failedUpdatesChangeNothing() {
	var s hooks.HookSession
	equal(s.UpdateState(increment), nil)
	want := s.State()
	for _, fail := range []func(*hooks.SessionState) error{
		func(*hooks.SessionState) error { return errors.New("no") },
		func(*hooks.SessionState) error { panic("no") },
		func(state *hooks.SessionState) error {
			state.ExtraFields["ratio"] = math.NaN()
			return nil
		},
	} {
		func() {
			defer func() { _ = recover() }()
			err := s.UpdateState(func(state *hooks.SessionState) error {
				state.ToolFailures["view"]++
				return fail(state)
			})
			equal(err != nil, true)
		}()
	}
	s.State().ToolFailures["snapshot"]++
	equal(s.State(), want)
	equal(s.UpdateState(increment), nil)
}

func failuresAreContained() {
	var failures []string
	d := hooks.Dispatcher{ErrorHandler: func(_ context.Context, err *hooks.DispatchError) {
		failures = append(failures, err.Error())
		panic("the callback fails too")
	}}
	var logged strings.Builder
	log.SetOutput(&logged)
	loop := map[string]any{}
	loop["self"] = loop
	deep := strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000)
	for _, c := range []struct {
		args, cause string
		handle      func() verdict
	}{
		{"{}", "panic: boom", func() verdict { panic("boom") }},
		{"{}", "output.modifiedArgs", func() verdict { return &hooks.PreToolUseOutput{ModifiedArgs: math.NaN()} }},
		{"{}", "cycle", func() verdict { return &hooks.PreToolUseOutput{ModifiedArgs: loop} }},
		{deep, "depth", func() verdict { return nil }},
	} {
		failures = nil
		d.OnPreToolUse(func(context.Context, session, before) (verdict, error) { return c.handle(), nil })
		equal(string(d.Dispatch(ctx, request("preToolUse", "s", "", c.args)).Result), denied)
		equal(len(failures), 1)
		equal(strings.Contains(failures[0], c.cause), true)
	}
	equal(strings.Count(logged.String(), "the callback fails too"), 4)
}

func payloadsWorkWithEncodingJSON() {
	encode := func(value any) string {
		data, err := json.Marshal(value)
		if err != nil {
			return "error"
		}
		return string(data)
	}
	equal(encode(hooks.PreToolUseOutput{ModifiedArgs: map[string]any(nil)}), `{}`)
	equal(encode(hooks.PreToolUseOutput{ExtraFields: map[string]any{"suppressOutput": 1, "x": nil}}), `{"x":null}`)
	equal(encode(hooks.PreToolUseOutput{PermissionDecision: hooks.UnknownPermissionDecision("")}), `{"permissionDecision":""}`)
	equal(encode(hooks.PreMCPToolCallOutput{MetaToUse: hooks.Null[map[string]any]()}), `{"metaToUse":null}`)
	equal(encode(hooks.SessionEndOutput{CleanupActions: []string{}}), `{"cleanupActions":[]}`)
	equal(encode(hooks.SessionState{}), `{"toolCalls":0,"toolFailures":{}}`)
	equal(encode(hooks.ToolResult{}), "error")
	equal(encode(hooks.ReportedError{}), "error")

	var details hooks.ErrorDetails
	equal(fmt.Sprint(json.Unmarshal([]byte(`{"MESSAGE": "m"}`), &details)), "message: missing required property")
}

func numbersAreExact() {
	for number, want := range map[string]string{
		"1e3": "1000", "-0.0": "0", "120e-1": "12", "0.05E+2": "5", "0e99999999999": "0",
		"9223372036854775807.0": "9223372036854775807", "-9223372036854775808.00": "-9223372036854775808",
		"9223372036854775808": "error", "1e99999999999": "error", "1e-99999999999": "error", "1.0000000000000000001": "error",
	} {
		var output hooks.ErrorOccurredOutput
		got := "error"
		if json.Unmarshal([]byte(`{"retryCount": `+number+`}`), &output) == nil {
			got = fmt.Sprint(*output.RetryCount)
		}
		equal(number+" "+got, number+" "+want)
	}
	for number, want := range map[string]int64{"1.9": 1, "-0.5": -1, "253402300799999.999999": 253402300799999} {
		var input hooks.AgentStopInput
		equal(json.Unmarshal([]byte(`{"sessionId": "", "cwd": "", "timestamp": `+number+`}`), &input), nil)
		equal(input.Timestamp.UnixMilli(), want)
	}
}
