package house

type Hooks struct {
	OnDoorOpened func(room string)
	OnDoorClosed func(room string)
	OnLampLit func(room string)
	OnBellRung func(room string)
	OnFanStarted func(room string)
	OnTapOpened func(room string)
	OnOvenHeated func(room string)
	OnMailArrived func(room string)
	OnAlarmRaised func(room string)
}

func (h *Hooks) receive(name, room string) {
	switch name {
	case "doorOpened":
		h.OnDoorOpened(room)
	case "doorClosed":
		h.OnDoorClosed(room)
	case "lampLit":
		h.OnLampLit(room)
	case "bellRung":
		h.OnBellRung(room)
	case "fanStarted":
		h.OnFanStarted(room)
	}
}
