from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class Job:
    title: str


class WatchHook(ABC, Generic[T]):
    @abstractmethod
    def run(self, data: T) -> None: ...


class BeforePrintHook(WatchHook[Job]):
    pass


class AfterPrintHook(WatchHook[Job]):
    pass


@dataclass
class Hooks:
    before_print: list[BeforePrintHook]
    after_print: list[AfterPrintHook]
