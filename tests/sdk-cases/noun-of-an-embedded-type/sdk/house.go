package house

type LampCallbacks struct {
	OnLit        func(room string)
	OnDimmed     func(room string)
	OnDoorClosed func(room string)
	OnBellRung   func(room string)
}

type HouseCallbacks struct {
	OnDoorOpened func(room string)
	OnDoorLocked func(room string)
	OnDoorForced func(room string)
	LampCallbacks
}
