from typing import Callable


class Signal:
    def connect(self, callback: Callable[[], None]) -> None:
        self._callbacks.append(callback)


class Lift:
    @property
    def door_opened(self) -> Signal:
        return self._signals[0]

    @property
    def door_closed(self) -> Signal:
        return self._signals[1]

    @property
    def arrived(self) -> Signal:
        return self._signals[2]
