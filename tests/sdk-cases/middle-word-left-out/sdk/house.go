package house

type Handler interface {
	OnDoorOpened(room string)
	OnGetPlan(room string)
	OnSetPlan(room string)
	OnDropPlan(room string)
	OnBellRung(room string)
}
