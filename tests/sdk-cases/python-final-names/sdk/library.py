from typing import Callable, Final


class Notices:
    BORROWED: Final = "BORROWED:book, member"
    RENEWED: Final[str] = "RENEWED:book"
    OVERDUE: Final = "OVERDUE:book"


class Library:
    def listen(self, notice: str, callback: Callable[..., None]) -> None:
        self._callbacks[notice] = callback
