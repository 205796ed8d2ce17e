package house

func (h *Hooks) poll(room string) {
	h.OnTapOpened(room)
	h.OnOvenHeated(room)
	h.OnMailArrived(room)
	h.OnAlarmRaised(room)
}
