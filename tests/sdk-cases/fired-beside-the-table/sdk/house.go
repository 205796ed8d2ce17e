package house

type Hooks struct {
	OnDoorOpened func(room string)
	OnDoorClosed func(room string)
	OnLampLit func(room string)
	OnBellRung func(room string)
	OnLinkUp func(room string)
}

func (h *Hooks) listen(names chan string, room string) {
	h.OnLinkUp(room)
	for name := range names {
		switch name {
		case "doorOpened":
			h.OnDoorOpened(room)
		case "doorClosed":
			h.OnDoorClosed(room)
		case "lampLit":
			h.OnLampLit(room)
		case "bellRang":
			h.OnBellRung(room)
		}
	}
}
