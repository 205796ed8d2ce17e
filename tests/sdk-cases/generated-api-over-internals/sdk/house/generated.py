from typing import Callable, Literal, overload


class House:
    @overload
    def on(self, event: Literal["doorOpened"], f: Callable[[str], None]) -> None: ...
    @overload
    def on(self, event: Literal["doorClosed"], f: Callable[[str], None]) -> None: ...
    @overload
    def on(self, event: Literal["lampLit"], f: Callable[[str], None]) -> None: ...
    @overload
    def on(self, event: Literal["bellRung"], f: Callable[[str], None]) -> None: ...
    def on(self, event, f):
        self._link.add(event, f)
