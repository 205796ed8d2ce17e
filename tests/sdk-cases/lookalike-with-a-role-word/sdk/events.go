package printer

type HookStartedEvent struct {
	Script string `json:"script"`
}

type HookEndedEvent struct {
	Script string `json:"script"`
}

type HookPaperLowEvent struct {
	Script string `json:"script"`
}

type HookTonerLowEvent struct {
	Script string `json:"script"`
}

type TrayOpenedEvent struct {
	Tray string `json:"tray"`
}

type TrayClosedEvent struct {
	Tray string `json:"tray"`
}

type PaperLowEvent struct {
	Tray string `json:"tray"`
}
