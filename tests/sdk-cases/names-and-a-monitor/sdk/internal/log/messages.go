package log

const (
	DoorOpened = "door opened"
	DoorClosed = "door closed"
	DoorLocked = "door locked"
	LampLit = "lamp lit"
	LampDimmed = "lamp dimmed"
	LampFailed = "lamp failed"
	LampReplaced = "lamp replaced"
	LampDusted = "lamp dusted"
)
