package printer

type Hello struct{}

type Pong struct{}

type Goodbye struct{}

var socketTypes = map[string]any{
	"tray_opened": TrayOpenedEvent{},
	"tray_closed": TrayClosedEvent{},
	"paper_low":   PaperLowEvent{},
	"toner_low":   TonerLowEvent{},
	"lid_lifted":  LidLiftedEvent{},
	"job_queued":  JobQueuedEvent{},
	"hello":       Hello{},
	"pong":        Pong{},
	"goodbye":     Goodbye{},
}
