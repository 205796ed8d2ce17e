from dataclasses import dataclass
from typing import Callable

StatusFnT = Callable[[str], None]


@dataclass
class Client:
    progress_callback: Callable[[int], None]
    heartbeat_callback: Callable[[int], None]
    status_callback: StatusFnT
    shelves_callback: Callable[[], list[str]]
