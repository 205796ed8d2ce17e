from .reports import Report


class DoorListener:
    def on_opened(self, room: str) -> None:
        pass

    def on_closed(self, room: str) -> None:
        pass

    def on_other(self, report: Report) -> None:
        pass
