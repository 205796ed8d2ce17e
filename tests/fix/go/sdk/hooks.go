// Package sdk is a small SDK.
package sdk

import "encoding/json"

// Common is what every input has.
type Common struct {
	SessionID        string `json:"sessionId"`
	WorkingDirectory string `json:"cwd"`
}

// AfterCallInput is the input of the afterCall hook.
type AfterCallInput struct {
	Common
	ToolName string `json:"toolName"`
	CallID   string `json:"callId,omitempty"`
}

// AfterCallOutput is the output of the afterCall hook.
type AfterCallOutput struct {
	ExtraContext string `json:"extraContext,omitempty"`
	HideOutput   bool   `json:"hideOutput,omitempty"`
}

// AfterCallHandler handles the afterCall hook.
type AfterCallHandler func(AfterCallInput) *AfterCallOutput

// AfterCallFailureInput is the input of the afterCallFailure hook.
type AfterCallFailureInput struct {
	Common
	ErrorText string `json:"errorText"`
}

// AfterCallFailureOutput is the output of the afterCallFailure hook.
type AfterCallFailureOutput struct {
	RetryCount int64 `json:"retryCount,omitempty"`
}

// AfterCallFailureHandler handles the afterCallFailure hook.
type AfterCallFailureHandler func(AfterCallFailureInput) *AfterCallFailureOutput

// PreHTTPSendInput is the input of the preHttpSend hook.
type PreHTTPSendInput struct {
	Common
	TargetURL string `json:"targetUrl"`
}

// PreHTTPSendOutput is the output of the preHttpSend hook.
type PreHTTPSendOutput struct {
	AllowSend bool `json:"allowSend,omitempty"`
}

// PreHTTPSendHandler handles the preHttpSend hook.
type PreHTTPSendHandler func(PreHTTPSendInput) *PreHTTPSendOutput

// SessionEndInput is the input of the sessionEnd hook.
type SessionEndInput struct {
	Common
	ExitReason string `json:"exit_reason"`
}

// SessionEndHandler handles the sessionEnd hook.
type SessionEndHandler func(SessionEndInput) any

// SessionStartInput is the input of the sessionStart hook.
type SessionStartInput struct {
	Common
}

// SessionStartHandler handles the sessionStart hook.
type SessionStartHandler func(SessionStartInput) any

// Hooks holds the handlers.
type Hooks struct {
	OnAfterCall        AfterCallHandler
	OnAfterCallFailure AfterCallFailureHandler
	OnPreHTTPSend      PreHTTPSendHandler
	OnSessionEnd       SessionEndHandler
	OnSessionStart     SessionStartHandler
}

// Invoke runs a handler.
func Invoke(h Hooks, name string, raw []byte) (any, error) {
	switch name {
	case "":
		return nil, nil

	case "afterCall":
		return run(h.OnAfterCall, raw)

	case "afterCallFailure":
		return run(h.OnAfterCallFailure, raw)

	case "preHttpSend":
		return run(h.OnPreHTTPSend, raw)

	case "sessionEnd":
		return run(h.OnSessionEnd, raw)

	case "sessionStart":
		return run(h.OnSessionStart, raw)

	default:
		return nil, nil
	}
}

func run[I, O any](handler func(I) O, raw []byte) (any, error) {
	var input I
	if err := json.Unmarshal(raw, &input); err != nil {
		return nil, err
	}
	return handler(input), nil
}
