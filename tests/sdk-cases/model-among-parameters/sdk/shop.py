from typing import Protocol
from pydantic import BaseModel, Field

class Basket(BaseModel):
    item_count: int = Field(alias="itemCount")
class Address(BaseModel):
    post_code: str = Field(alias="postCode")
class PlaceOrderResponse(BaseModel):
    order_id: str = Field(alias="orderId")
class CancelOrderResponse(BaseModel):
    order_id: str = Field(alias="orderId")

class Shop(Protocol):
    def place_order(self, shop_id: str, basket: Basket) -> PlaceOrderResponse: ...
    def cancel_order(self, shop_id: str) -> CancelOrderResponse: ...
    def ship_order(self, address: Address, carrier: str) -> None: ...
