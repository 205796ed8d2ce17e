// A command hook that names the tool. With an argument, it does so on
// untyped JSON.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	hooks "example.com/copilot-hooks"
)

func main() {
	if len(os.Args) > 1 {
		var event map[string]any
		if err := json.NewDecoder(os.Stdin).Decode(&event); err != nil {
			log.Fatal(err)
		}
		if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"reason": event["tool_name"]}); err != nil {
			log.Fatal(err)
		}
		return
	}
	var dispatcher hooks.Dispatcher
	dispatcher.OnPreToolUse(func(_ context.Context, input *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
		return &hooks.PreToolUseOutput{Reason: &input.ToolName}, nil
	})
	os.Exit(dispatcher.Run(context.Background()))
}
