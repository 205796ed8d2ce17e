from enum import StrEnum
from typing import Callable


class DoorEvents(StrEnum):
    OPENED: str = "opened"
    CLOSED: str = "closed"
    LOCKED: str = "locked"


class Door:
    def on(self, event: DoorEvents, handler: Callable) -> None:
        self._handlers[event].append(handler)
