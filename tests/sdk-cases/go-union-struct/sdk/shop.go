package shop

import "encoding/json"

type Hooks interface {
	PlaceOrder(input PlaceOrderInput) error
	ShipOrder(input ShipOrderInput) error
}

type PlaceOrderInput struct {
	Basket string `json:"basket"`
}

type ByAir struct {
	Carrier string `json:"carrier"`
}

type BySea struct {
	Carrier string `json:"carrier"`
}

type ShipOrderInput struct {
	Air *ByAir `json:"-"`
	Sea *BySea `json:"-"`
}

func (it *ShipOrderInput) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &it.Air) == nil {
		return nil
	}
	return json.Unmarshal(data, &it.Sea)
}
