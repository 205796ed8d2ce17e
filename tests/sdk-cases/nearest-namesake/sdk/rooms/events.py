from typing import Callable, Literal

EventName = Literal["opened", "closed", "error", "ping"]


class OpenedEvent:
    room: str


class ClosedEvent:
    room: str


class ErrorEvent:
    source: str


RoomEvent = OpenedEvent | ClosedEvent | ErrorEvent


class Room:
    def on(self, name: EventName, callback: Callable) -> None:
        self.callbacks[name] = callback
