class Server:
    def send_progress(self, text: str) -> None:
        self.socket.write(text)

    def send_status_message(self, text: str) -> None:
        self.socket.write(text)

    def send_heartbeat(self, text: str) -> None:
        self.socket.write(text)

    def send_restock(self, text: str) -> None:
        self.socket.write(text)

    def send_recall(self, text: str) -> None:
        self.socket.write(text)

    def send_closing(self, text: str) -> None:
        self.socket.write(text)

    def send_audit(self, text: str) -> None:
        self.socket.write(text)

    def send_expiry(self, text: str) -> None:
        self.socket.write(text)
