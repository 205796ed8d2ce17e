package door

type DoorListener interface {
	Opened() <-chan *OpenedEvent
	Closed() <-chan ClosedEvent
	Locked() []*chan *LockedEvent
}

type OpenedEvent struct {
	Room string
}

type ClosedEvent struct {
	Room string
}

type LockedEvent struct {
	Room string
}
