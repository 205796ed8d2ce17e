"""What payloads are made of."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from typing import Any, ClassVar, Final, Literal, Self, TypeAlias, TypeVar

from ._lazy import dataclass

JsonObject: TypeAlias = dict[str, Any]
"""A JSON object, as `json.loads` gives it."""

NonNullJsonValue: TypeAlias = JsonObject | list[Any] | str | int | float | bool
"""Any JSON value but `null`."""

JsonValue: TypeAlias = NonNullJsonValue | None
"""Any JSON value."""

_EnumT = TypeVar("_EnumT", bound="OpenEnum")


class Unset(enum.Enum):
    """The type of `UNSET`."""

    UNSET = enum.auto()

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET
"""Stands for an absent property where `None` stands for `null`."""


class PayloadError(ValueError):
    """A value does not have the shape that the schema gives it."""

    def __init__(self, problem: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(problem, path)
        self.problem = problem
        """What is wrong."""
        self.path = path
        """The wire names and list indices that lead to the value."""

    def __str__(self) -> str:
        steps = (f"[{s}]" if isinstance(s, int) else f".{s}" for s in self.path)
        path = "".join(steps).removeprefix(".")
        return f"{path}: {self.problem}" if self.path else self.problem


@dataclass(kw_only=True, slots=True)
class UnknownVariant:
    """A variant of a union that is newer than this package, kept whole."""

    properties: JsonObject

    def to_dict(self) -> JsonObject:
        """Return the object as it arrived."""
        return dict(self.properties)


class _OpenEnumType(type):
    """Lets the class of an enum be listed and counted, as that of an `enum.Enum` is."""

    def __iter__(cls: type[_EnumT]) -> Iterator[_EnumT]:  # type: ignore[misc]
        return iter(cls.known_values())

    def __len__(cls: type[_EnumT]) -> int:  # type: ignore[misc]
        return len(cls.known_values())

    def __bool__(cls) -> bool:
        return True  # Like any class, whatever its length.


class OpenEnum(str, metaclass=_OpenEnumType):
    """A string with known values, to which a newer runtime may add others.

    Unlike with `enum.StrEnum`, a type checker never takes the known values for all
    there are, so a `match` needs a `case _` and a new value breaks no caller.
    """

    __slots__ = ()
    _known: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        values = (m.value for m in vars(cls).values() if isinstance(m, Known))
        cls._known = {value: str.__new__(cls, value) for value in values}

    def __new__(cls, value: str) -> Self:
        """Look up a known value, and raise `ValueError` for any other."""
        if value not in cls._known:
            known = ", ".join(map(repr, cls._known))
            message = f"expected one of {known}, got {str(value)!r}"
            raise ValueError(message)
        return cls.unknown(value)

    @classmethod
    def unknown(cls, value: str) -> Self:
        """Make a value that the schema need not list."""
        known: Self | None = cls._known.get(value)
        return str.__new__(cls, value) if known is None else known

    @classmethod
    def known_values(cls) -> tuple[Self, ...]:
        """Return the values that the schema lists, in its order."""
        return tuple(cls._known.values())

    @property
    def is_known(self) -> bool:
        """Whether the schema lists this value."""
        return self in self._known

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return self.unknown, (str(self),)

    def __repr__(self) -> str:
        maker = "" if self.is_known else ".unknown"
        return f"{type(self).__name__}{maker}({str(self)!r})"


class Known:
    """Declares a value in the body of an `OpenEnum`, and reads as an instance of it."""

    def __init__(self, value: str) -> None:
        self.value = value

    def __get__(self, instance: object, owner: type[_EnumT]) -> _EnumT:
        return owner.unknown(self.value)
