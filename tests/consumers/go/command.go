// A command hook whose tool arguments are optional. With an argument, its guard
// has little time.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	hooks "example.com/copilot-hooks"
)

type fileArgs struct {
	FilePath string `json:"filePath"`
	Limit    *int   `json:"limit"`
}

func guard(ctx context.Context, input *hooks.PreToolUseInput) (*hooks.PreToolUseOutput, error) {
	args, err := hooks.ReadJSONAs[fileArgs](input.ToolArgs)
	switch args.FilePath {
	case "secret":
		return &hooks.PreToolUseOutput{Decision: hooks.DecisionDeny}, nil
	case "old":
		changed, err := hooks.OverlayJSON(input.ToolArgs, fileArgs{"new", args.Limit})
		return &hooks.PreToolUseOutput{ModifiedArgs: changed}, err
	case "slow":
		<-ctx.Done()
	case "broken error":
		var none *os.PathError
		return nil, none
	}
	return nil, err
}

func main() {
	var guards, all hooks.Dispatcher
	guards.OnPreToolUse(guard)
	all.Include(&guards)
	if len(os.Args) > 1 {
		all.SetPreToolUseTimeout(20 * time.Millisecond)
	}
	status := all.Run(context.Background())
	fmt.Println("late")
	os.Exit(status)
}
