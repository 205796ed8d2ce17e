// Package acme is a small SDK.
package acme

import "encoding/json"

// Envelope is what every input has.
type Envelope struct {
	SessionID string `json:"sessionId"`
	Dir       string `json:"cwd"`
}

// cut afterCall input
type AfterCallInput struct {
	Envelope
	ToolName string `json:"toolName"` // cut afterCall toolName
	CallID   string // cut afterCall callId
}

// end cut

// cut afterCall output
type AfterCallOutput struct {
	ExtraContext string `json:"extraContext,omitempty"` // cut afterCall extraContext
	HideOutput   bool   `json:"hideOutput,omitempty"`
}

// end cut

type AfterCallFailureInput struct {
	*Envelope
	ErrorText []byte `json:"-"` // cut afterCallFailure errorText
}

// cut afterCallFailure errorText
func (in *AfterCallFailureInput) UnmarshalJSON(data []byte) error {
	var wire struct {
		Envelope
		Text string `json:"errorText"`
	}
	err := json.Unmarshal(data, &wire)
	in.Envelope, in.ErrorText = &wire.Envelope, []byte(wire.Text)
	return err
}

// end cut

type (
	AfterCallFailureOutput struct {
		RetryCount int `json:"retryCount,omitempty"`
	}
	PreHTTPSendInput struct {
		Envelope
		TargetURL string `json:"targetUrl"`
	}
	PreHTTPSendOutput struct {
		AllowSend *bool `json:"allowSend,omitempty"`
	}
	SessionEndInput struct {
		Envelope
		Reason string `json:"exit_reason"`
	}
)

type (
	AfterCallFunc        func(AfterCallInput) *AfterCallOutput // cut afterCall handler
	AfterCallFailureFunc func(AfterCallFailureInput) *AfterCallFailureOutput
	PreHTTPSendFunc      func(PreHTTPSendInput) *PreHTTPSendOutput // cut preHttpSend handler
	SessionEndFunc       func(SessionEndInput) any
)

// Hooks holds the handlers.
type Hooks struct {
	AfterCall        AfterCallFunc // cut afterCall registration
	AfterCallFailure AfterCallFailureFunc
	PreHTTPSend      PreHTTPSendFunc
	SessionEnd       SessionEndFunc
}
