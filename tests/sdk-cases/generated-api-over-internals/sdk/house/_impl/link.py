from typing import Callable


class Link:
    def on_door_opened(self, handler: Callable[[str], None]) -> None:
        self._add(0, handler)

    def on_door_closed(self, handler: Callable[[str], None]) -> None:
        self._add(1, handler)
