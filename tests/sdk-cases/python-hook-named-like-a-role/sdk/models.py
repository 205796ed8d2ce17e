class Event:
    pass


class OpenedEvent(Event):
    url: str


class ClosedEvent(Event):
    reason: str


class NotificationEvent(Event):
    level: int
