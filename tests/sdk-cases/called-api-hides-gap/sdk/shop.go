package shop

type Shop interface {
	PlaceOrder(item int) error
	CancelOrder(order int) error
	ShipOrder(order int) error
}

type ShopInterceptor interface {
	PlaceOrder(basket string) error
	CancelOrder(reason string) error
}
