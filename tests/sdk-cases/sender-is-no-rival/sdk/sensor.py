class Sensor:
    def send_opened(self, room: str) -> None:
        self.line.write("opened", room)

    def send_closed(self, room: str) -> None:
        self.line.write("closed", room)

    def send_locked(self, room: str) -> None:
        self.line.write("locked", room)

    def send_unlocked(self, room: str) -> None:
        self.line.write("unlocked", room)

    def send_jammed(self, room: str) -> None:
        self.line.write("jammed", room)

    def send_forced(self, room: str) -> None:
        self.line.write("forced", room)
