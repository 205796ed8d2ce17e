from typing import Literal, TypedDict

class Event(TypedDict):
    shopId: str
class PlaceOrderInput(Event):
    kind: Literal["placeOrder"]
    basket: str
class CancelOrderInput(Event):
    kind: Literal["cancelOrder"]
    reason_code: str
