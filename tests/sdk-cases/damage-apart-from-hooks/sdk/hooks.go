package shop

type Hooks interface {
	PlaceOrder(basket string)
	CancelOrder(reason string)
	ShipOrder(carrier string)
}
