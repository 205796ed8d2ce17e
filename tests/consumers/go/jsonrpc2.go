// Answers hooks behind sourcegraph/jsonrpc2, and fires responseSent only once
// the reply is written.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"sync/atomic"

	hooks "example.com/copilot-hooks"
	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"
)

// hookHandler writes each reply itself. With jsonrpc2.HandlerWithError the
// library writes it later, and nothing is left to mark it as sent.
type hookHandler struct{ dispatcher *hooks.Dispatcher }

func (h hookHandler) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	if request.Method != "hooks.invoke" {
		return // your other methods go here
	}
	var params json.RawMessage
	if request.Params != nil {
		params = *request.Params
	}
	err := h.dispatcher.Respond(ctx, params, func(ctx context.Context, reply *hooks.Reply) error {
		if reply.Error != nil {
			failure := &jsonrpc2.Error{Code: int64(reply.Error.Code), Message: reply.Error.Message}
			return conn.ReplyWithError(ctx, request.ID, failure)
		}
		return conn.Reply(ctx, request.ID, reply.Result)
	})
	if err != nil {
		log.Printf("cannot write a hook's reply: %v", err)
	}
}

// The rest plays the runtime.

// countingConn counts the writes that have ended.
type countingConn struct {
	net.Conn
	writes *atomic.Int32
}

func (c countingConn) Write(data []byte) (int, error) {
	defer c.writes.Add(1)
	return c.Conn.Write(data)
}

func connect(handler jsonrpc2.Handler, writes *atomic.Int32) *jsonrpc2.Conn {
	host, runtime := net.Pipe()
	ctx, codec := context.Background(), jsonrpc2.VSCodeObjectCodec{}
	jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(countingConn{host, writes}, codec), jsonrpc2.AsyncHandler(handler))
	return jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(runtime, codec), nil)
}

func main() {
	ctx, deny := context.Background(), hooks.PreToolUseOutput{PermissionDecision: hooks.PermissionDecisionDeny}
	var writes atomic.Int32
	writesWhenSent := make(chan int32, 1)
	dispatcher := hooks.Dispatcher{ErrorHandler: func(context.Context, *hooks.DispatchError) {}}
	dispatcher.OnPreToolUse(func(context.Context, *hooks.HookSession, *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
		return &deny, nil
	})
	dispatcher.OnResponseSent(func(context.Context, *hooks.HookSession, *hooks.ResponseSentInput) error {
		writesWhenSent <- writes.Load()
		return nil
	})
	expectDeny := func(runtime *jsonrpc2.Conn) {
		params := json.RawMessage(`{"sessionId": "s", "hookType": "preToolUse", "input": {
			"sessionId": "s", "timestamp": 0, "cwd": "/", "toolName": "bash", "toolArgs": {}}}`)
		var result struct{ Output hooks.PreToolUseOutput }
		if err := runtime.Call(ctx, "hooks.invoke", params, &result); err != nil {
			log.Fatal(err)
		}
		if diff := cmp.Diff(deny, result.Output); diff != "" {
			log.Fatal(diff)
		}
	}

	runtime := connect(hookHandler{&dispatcher}, &writes)
	expectDeny(runtime)
	if <-writesWhenSent != 1 {
		log.Fatal("responseSent fired before the write had ended")
	}
	var failure *jsonrpc2.Error
	if err := runtime.Call(ctx, "hooks.invoke", nil, nil); !errors.As(err, &failure) || failure.Code != hooks.CodeInvalidParams {
		log.Fatalf("got %v, want an error for invalid params", err)
	}

	// A host without responseSent can leave the write to the library.
	expectDeny(connect(jsonrpc2.HandlerWithError(func(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		reply := dispatcher.Dispatch(ctx, *request.Params)
		return reply.Result, reply.Err()
	}), &writes))
	fmt.Println("ok")
}
