package sdk

type Call struct {
	ToolName string `json:"toolName"`
	Folder   string
}

type Verdict struct {
	Allow bool `json:"allow"`
}

type Hooks struct {
	OnBeforeCall func(Call) Verdict
	OnAfterCall  func(Call)
	OnShutdown   func(Call)
}

func (h Hooks) Dispatch(hookType string, call Call) any {
	switch hookType {
	case "beforeCall":
		return h.OnBeforeCall(call)
	case "afterCall":
		h.OnAfterCall(call)
	case "sessionEnd":
		h.OnShutdown(call)
	}
	return nil
}
