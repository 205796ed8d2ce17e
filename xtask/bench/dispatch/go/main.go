// Times typed dispatch against an untyped parse and print, for each file of
// postToolUse params that it is given.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"time"

	hooks "example.com/copilot-hooks"
)

func main() {
	var dispatcher hooks.Dispatcher
	dispatcher.OnPostToolUse(func(_ context.Context, _ *hooks.HookSession, input *hooks.PostToolUseInput) (*hooks.PostToolUseOutput, error) {
		return &hooks.PostToolUseOutput{ModifiedResult: &input.ToolResult}, nil
	})
	for _, path := range os.Args[1:] {
		params, err := os.ReadFile(path)
		check(err)
		typed := func() {
			if reply := dispatcher.Dispatch(context.Background(), params); len(reply.Result) <= len("{}") {
				log.Fatalf("%s gave no output: %v", path, reply.Error)
			}
		}
		untyped := func() {
			var value any
			check(json.Unmarshal(params, &value))
			_, err := json.Marshal(value)
			check(err)
		}
		round(typed)
		round(untyped)
		bestTyped, bestUntyped := int64(math.MaxInt64), int64(math.MaxInt64)
		for start := time.Now(); time.Since(start) < 2*time.Second; {
			bestTyped = min(bestTyped, round(typed))
			bestUntyped = min(bestUntyped, round(untyped))
		}
		fmt.Printf("{\"typed\": %d, \"untyped\": %d}\n", bestTyped, bestUntyped)
	}
}

// round repeats work for long enough to include garbage collection, and returns
// the nanoseconds per call.
func round(work func()) int64 {
	start, calls := time.Now(), int64(0)
	for ; time.Since(start) < 40*time.Millisecond; calls++ {
		work()
	}
	return time.Since(start).Nanoseconds() / calls
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
