package acme

import "encoding/json"

const (
	hookAfterCall        = "afterCall"
	hookAfterCallFailure = "afterCallFailure"
	hookPreHTTPSend      = "preHttpSend"
	hookSessionEnd       = "sessionEnd"
)

// Create gives the parameters of a new session.
func Create(h Hooks) map[string]any {
	wanted := h.SessionEnd != nil ||
		h.AfterCall != nil || // cut afterCall activation
		h.AfterCallFailure != nil ||
		h.PreHTTPSend != nil
	return map[string]any{"hooks": wanted}
}

// Resume gives the parameters of a resumed session.
func Resume(h Hooks, id string) map[string]any {
	params := map[string]any{"id": id}
	if h.SessionEnd != nil ||
		h.AfterCall != nil || // cut afterCall activation
		h.AfterCallFailure != nil || // cut afterCallFailure activation
		h.PreHTTPSend != nil {
		params["hooks"] = true
	}
	return params
}

// Invoke runs a handler.
func Invoke(h Hooks, name string, raw []byte) (any, error) {
	switch name {
	// cut afterCall dispatch
	case hookAfterCall:
		return run(h.AfterCall, raw)
	// end cut
	case hookAfterCallFailure:
		return run(h.AfterCallFailure, raw)
	case hookPreHTTPSend:
		return run(h.PreHTTPSend, raw)
	case hookSessionEnd:
		return run(h.SessionEnd, raw)
	}
	return nil, nil
}

func run[I, O any](handler func(I) O, raw []byte) (any, error) {
	var input I
	if err := json.Unmarshal(raw, &input); err != nil || handler == nil {
		return nil, err
	}
	return handler(input), nil
}
