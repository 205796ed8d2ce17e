package printer

type TrayOpenedEvent struct {
	ID string `json:"id"`
}

type TrayClosedEvent struct {
	ID string `json:"id"`
}

type PaperLowEvent struct {
	ID string `json:"id"`
}

type TonerLowEvent struct {
	ID string `json:"id"`
}

type LidLiftedEvent struct {
	ID string `json:"id"`
}

type JobQueuedEvent struct {
	ID string `json:"id"`
}

type AccountAddedEvent struct {
	ID string `json:"id"`
}

type PlanChangedEvent struct {
	ID string `json:"id"`
}

type InvoiceSentEvent struct {
	ID string `json:"id"`
}

type UserInvitedEvent struct {
	ID string `json:"id"`
}

var webhookTypes = map[string]any{
	"tray_opened":   TrayOpenedEvent{},
	"tray_closed":   TrayClosedEvent{},
	"paper_low":     PaperLowEvent{},
	"toner_low":     TonerLowEvent{},
	"lid_lifted":    LidLiftedEvent{},
	"job_queued":    JobQueuedEvent{},
	"account_added": AccountAddedEvent{},
	"plan_changed":  PlanChangedEvent{},
	"invoice_sent":  InvoiceSentEvent{},
	"user_invited":  UserInvitedEvent{},
}
