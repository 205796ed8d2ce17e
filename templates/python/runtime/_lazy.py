"""A `dataclass` decorator that does its slow work when a class is first used.

A command hook is a new process for each event, and uses few of the payload classes.
Type checkers and editors see `dataclasses.dataclass` itself.
"""

import dataclasses
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

__all__ = ["dataclass"]

# What `dataclasses.dataclass` adds to a class. `__replace__` came with Python 3.13.
_ADDED = (
    "__dataclass_fields__",
    "__dataclass_params__",
    "__eq__",
    "__init__",
    "__match_args__",
    "__repr__",
    *(["__replace__"] if sys.version_info >= (3, 13) else []),
)


class _Pending:
    """Stands for one of those attributes, and has them all made when it is read."""

    __slots__ = ("_finish", "_name")

    def __init__(self, name: str, finish: Callable[[], type]) -> None:
        self._name = name
        self._finish = finish

    def __get__(self, instance: object, owner: type | None = None) -> object:
        made: object = vars(self._finish())[self._name]
        bind = getattr(made, "__get__", None)
        return made if bind is None else bind(instance, owner)


def _defer(declared: type) -> type:
    body = dict(vars(declared))
    del body["__dict__"], body["__weakref__"]
    names = tuple(declared.__annotations__)

    def finish() -> type:
        # From a class of its own each time, so that two threads can do this at once.
        made: type = dataclasses.dataclass(kw_only=True)(type(cls.__name__, (), body))
        for name in _ADDED:
            setattr(cls, name, vars(made)[name])
        return cls

    # A slot cannot have a default beside it. `__init__` holds the defaults.
    members = {name: value for name, value in body.items() if name not in names}
    members |= {name: _Pending(name, finish) for name in _ADDED}
    cls = type(declared.__name__, (), {**members, "__slots__": names, "__hash__": None})
    return cls


if TYPE_CHECKING:
    from dataclasses import dataclass
else:

    def dataclass(*, kw_only: bool, slots: bool) -> Callable[[type], type]:
        """Declare a keyword-only dataclass with slots and no base class."""
        if not (kw_only and slots):
            return dataclasses.dataclass(kw_only=kw_only, slots=slots)
        return _defer
