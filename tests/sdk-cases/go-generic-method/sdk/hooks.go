package shop

type Hooks interface {
	PlaceOrder(basket string)
	CancelOrder(reason string)
	ShipOrder(carrier string)
}

type Till struct{}

func (t *Till) PlaceOrder[T ~[]int, U any](items T, note U) error { return nil }
