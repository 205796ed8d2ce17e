"""The marks of what the schema deprecates."""

import dataclasses
import functools
import inspect
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

__all__ = ["deprecated", "fields"]

_ClassT = TypeVar("_ClassT", bound=type[Any])

if TYPE_CHECKING:
    # Type checkers ship this module's stubs, so it need not be installed.
    from typing_extensions import deprecated
else:

    def deprecated(message: str) -> object:
        """Stand in for `warnings.deprecated`, which came with Python 3.13."""

        def decorate(method: object) -> object:
            @functools.wraps(method)
            def warn(self: object) -> object:
                warnings.warn(message, DeprecationWarning, stacklevel=2)
                return method(self)

            return warn

        return decorate


def fields(*names: str) -> Callable[[_ClassT], _ClassT]:
    """Make fields of a dataclass warn when they are read, assigned or passed.

    Passing a required one does not warn, as there is no way around it.
    """

    def decorate(cls: _ClassT) -> _ClassT:
        init = cls.__init__
        optional = [
            field.name
            for field in dataclasses.fields(cls)
            if field.name in names and field.default is not dataclasses.MISSING
        ]

        @functools.wraps(init)
        def checked_init(self: object, /, **values: object) -> None:
            for name in optional:
                if name in values:
                    _warn(cls, name)
            init(self, **values)

        cls.__init__ = checked_init
        for name in names:
            setattr(cls, name, _watched(cls, name))
        return cls

    return decorate


def _watched(cls: type, name: str) -> property:
    slot = getattr(cls, name)

    def read(self: object) -> object:
        _warn(cls, name)
        return slot.__get__(self)

    def assign(self: object, value: object) -> None:
        _warn(cls, name)
        slot.__set__(self, value)

    return property(read, assign)


def _warn(cls: type, name: str) -> None:
    """Warn the caller's caller, unless that is code which goes over every field."""
    frame = inspect.currentframe()
    user = frame and frame.f_back and frame.f_back.f_back
    module = user and user.f_globals.get("__name__")
    if module not in (cls.__module__, "copy", "dataclasses"):
        message = f"{cls.__name__}.{name} is deprecated."
        warnings.warn(message, DeprecationWarning, stacklevel=3)
