from typing import Callable, Optional


class House:
    def __init__(
        self,
        address: str,
        door_opened: Optional[Callable[[str], None]] = None,
        door_closed: Optional[Callable[[str], None]] = None,
        lamp_lit: Optional[Callable[[str], None]] = None,
    ) -> None:
        self._options = dict(locals())
