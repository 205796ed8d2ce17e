from typing import overload

class Link:
    def __init__(self, inner: "Link"):
        self.inner = inner
    async def place_order(self, basket: str):
        """Called for each order."""
        return await self.inner.place_order(basket)
    async def cancel_order(self, order_id: str):
        await self.inner.cancel_order(order_id)
    async def ship_order(self, carrier: str):
        await self.inner.ship_order(carrier)

class Shop:
    def __init__(self, chain: Link):
        self._chain = chain
    @overload
    def place_order(self, item: int): ...
    @overload
    def place_order(self, item: str): ...
    def place_order(self, item):
        return self._chain.place_order(str(item))
    def ship_order(self, by: str):
        return self._chain.ship_order(by)
