from dataclasses import dataclass
from typing import Callable


@dataclass
class Hooks:
    on_tray_opened: Callable[[], None]
    on_tray_closed: Callable[[], None]
    on_paper_low: Callable[[], None]
    on_ask_pin: Callable[[], None]


def subscriptions(hooks: Hooks) -> list[str]:
    pairs = [
        (hooks.on_tray_opened, "opened"),
        (hooks.on_tray_closed, "closed"),
        (hooks.on_paper_low, "low"),
    ]
    return [name for handler, name in pairs if handler]


def handle_ask_pin(hooks: Hooks) -> None:
    hooks.on_ask_pin()
