package main

import (
	"encoding/json"
	"fmt"
	"os"

	"hookgen.test/program/sdk"
)

func main() {
	hooks := sdk.Hooks{
		OnAfterCall: func(input sdk.AfterCallInput) *sdk.AfterCallOutput {
			fmt.Println(input.SessionID, input.WorkingDirectory, input.ToolName, input.CallID)
			return &sdk.AfterCallOutput{ExtraContext: "more", HideOutput: true}
		},
		OnAfterCallFailure: func(input sdk.AfterCallFailureInput) *sdk.AfterCallFailureOutput {
			fmt.Println(input.SessionID, input.WorkingDirectory, input.ErrorText)
			return &sdk.AfterCallFailureOutput{RetryCount: 2}
		},
		OnPreHTTPSend: func(input sdk.PreHTTPSendInput) *sdk.PreHTTPSendOutput {
			fmt.Println(input.SessionID, input.WorkingDirectory, input.TargetURL)
			return &sdk.PreHTTPSendOutput{AllowSend: true}
		},
		OnSessionEnd: func(input sdk.SessionEndInput) any {
			fmt.Println(input.SessionID, input.WorkingDirectory, input.ExitReason)
			return nil
		},
	}
	output, err := sdk.Invoke(hooks, os.Args[1], []byte(os.Args[2]))
	if err != nil {
		panic(err)
	}
	text, _ := json.Marshal(output)
	fmt.Println(string(text))
}
