package event

const (
	LampLit = "LampLit"
	LampDimmed = "LampDimmed"
	LampFailed = "LampFailed"
	LampReplaced = "LampReplaced"
	LampDusted = "LampDusted"
)

type LampMonitor struct {
	Event func(kind string)
}

type DoorOpenedEvent struct {
	Room string
}

type DoorClosedEvent struct {
	Room string
}

type DoorMonitor struct {
	Opened func(*DoorOpenedEvent)
	Closed func(*DoorClosedEvent)
}
