from typing import Callable


class DoorHooks:
    on_opened: Callable[[str], None]
    on_closed: Callable[[str], None]
