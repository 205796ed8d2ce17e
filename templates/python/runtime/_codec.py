"""Converters between parsed JSON and typed values.

A converter checks one value and returns its other form, or raises `PayloadError`.
Those not named `read_` or `write_` serve both directions.
"""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from typing import Any, Protocol, TypeAlias, TypeVar, cast

from ._values import (
    UNSET,
    JsonObject,
    JsonValue,
    NonNullJsonValue,
    OpenEnum,
    PayloadError,
    UnknownVariant,
    Unset,
)

_T = TypeVar("_T")
_EnumT = TypeVar("_EnumT", bound=OpenEnum)
_FactoryT = TypeVar("_FactoryT", bound=Callable[..., object])

Converter: TypeAlias = Callable[[Any], _T]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_FIRST_MILLISECOND = -62_135_596_800_000
_LAST_MILLISECOND = 253_402_300_799_999
_KINDS = (
    (dict, "object"),
    (str, "string"),
    (list, "array"),
    (bool, "boolean"),
    (int, "number"),
    (float, "number"),
    (type(None), "null"),
)

_attempts: ContextVar[dict[object, Any]] = ContextVar("attempts")

# A cycle ends in `RecursionError`, as too deep a value does, so it needs no own check.
dumps = json.JSONEncoder(
    allow_nan=False, check_circular=False, separators=(",", ":")
).encode


class _Payload(Protocol):
    def to_dict(self) -> JsonObject: ...


def _cached(factory: _FactoryT) -> _FactoryT:
    """Apply `functools.cache` without losing a generic signature."""
    return cast("_FactoryT", functools.cache(factory))


def kind(value: object) -> str:
    """Name the JSON type of a value, or else its class."""
    for cls, name in _KINDS:
        if isinstance(value, cls):
            return name
    return f"an instance of {type(value).__name__}"


def mismatch(expected: str, value: object) -> PayloadError:
    return PayloadError(f"expected {expected}, got {kind(value)}")


def _under(step: str | int, error: PayloadError) -> PayloadError:
    return PayloadError(error.problem, (step, *error.path))


def at(key: str | int, value: object, convert: Converter[_T]) -> _T:
    """Convert a value whose errors are to be reported under `key`."""
    try:
        return convert(value)
    except PayloadError as error:
        raise _under(key, error) from None


# Scalars


def json_value(value: JsonValue) -> JsonValue:
    return value


def non_null(value: JsonValue) -> NonNullJsonValue:
    if value is None:
        raise mismatch("a value other than null", value)
    return value


def null(value: object) -> None:
    if value is not None:
        raise mismatch("null", value)


def boolean(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise mismatch("boolean", value)


def string(value: object) -> str:
    if isinstance(value, str):
        return value
    raise mismatch("string", value)


def integer(value: object) -> int:
    if isinstance(value, bool) or not (
        isinstance(value, int) or (isinstance(value, float) and value.is_integer())
    ):
        raise mismatch("integer", value)
    whole = int(value)
    if not -(2**63) <= whole < 2**63:
        raise PayloadError("expected integer, got a number beyond 64 bits")
    return whole


def number(value: object) -> float:
    """Give a `float`, but keep an integer that a `float` would round."""
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        raise mismatch("number", value)
    try:
        double = float(value)
    except OverflowError:
        double = math.inf
    if not math.isfinite(double):
        raise PayloadError(f"expected a finite number, got {double}")
    return double if double == value else value


def _in_calendar(millis: int) -> int:
    if not _FIRST_MILLISECOND <= millis <= _LAST_MILLISECOND:
        raise PayloadError("expected an instant in the years 1 to 9999")
    return millis


def read_instant(value: object) -> datetime:
    millis = value if type(value) is int else math.floor(number(value))
    return _EPOCH + timedelta(0, 0, 0, _in_calendar(millis))


def write_instant(value: object) -> int:
    if not isinstance(value, datetime):
        raise mismatch("datetime", value)
    if value.utcoffset() is None:
        raise PayloadError("expected a datetime with a time zone")
    return _in_calendar((value - _EPOCH) // _MILLISECOND)


@_cached
def read_enum(cls: type[_EnumT]) -> Converter[_EnumT]:
    make = cls.unknown
    return lambda value: make(string(value))


@_cached
def write_enum(cls: type[OpenEnum]) -> Converter[str]:
    """Refuse a misspelt plain string, which a runtime would ignore in silence."""

    def convert(value: object) -> str:
        if isinstance(value, cls):
            return str(value)
        text = string(value)
        try:
            return str(cls(text))
        except ValueError as error:
            raise PayloadError(str(error)) from None

    return convert


# Containers


def json_array(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    raise mismatch("array", value)


def json_object(value: object) -> JsonObject:
    if isinstance(value, dict):
        return value
    raise mismatch("object", value)


@_cached
def nullable(inner: Converter[_T]) -> Converter[_T | None]:
    return lambda value: None if value is None else inner(value)


@_cached
def list_of(inner: Converter[_T]) -> Converter[list[_T]]:
    def convert(value: object) -> list[_T]:
        converted: list[_T] = []
        for item in json_array(value):
            try:
                converted.append(inner(item))
            except PayloadError as error:
                raise _under(len(converted), error) from None
        return converted

    return convert


@_cached
def map_of(inner: Converter[_T]) -> Converter[dict[str, _T]]:
    return lambda value: entries(value, inner)


def entries(value: object, inner: Converter[_T]) -> dict[str, _T]:
    converted = {}
    for key, item in json_object(value).items():
        try:
            converted[key] = inner(item)
        except PayloadError as error:
            raise _under(key, error) from None
    return converted


# Objects. Reading takes each declared property out of a copy, which leaves the extra
# ones. Writing starts from a copy of the extra ones, so a declared property wins.


def properties(value: object) -> JsonObject:
    if isinstance(value, dict):
        return value.copy()
    raise mismatch("object", value)


def take(data: JsonObject, key: str, read: Converter[_T]) -> _T:
    if key not in data:
        raise PayloadError("missing required property", (key,))
    try:
        return read(data.pop(key))
    except PayloadError as error:
        raise _under(key, error) from None


def take_or_none(data: JsonObject, key: str, read: Converter[_T]) -> _T | None:
    value = data.pop(key, None)
    try:
        return None if value is None else read(value)
    except PayloadError as error:
        raise _under(key, error) from None


def take_or_unset(data: JsonObject, key: str, read: Converter[_T]) -> _T | Unset:
    return take(data, key, read) if key in data else UNSET


def put(data: JsonObject, key: str, value: object, write: Converter[object]) -> None:
    try:
        data[key] = write(value)
    except PayloadError as error:
        raise _under(key, error) from None


def put_unless_none(
    data: JsonObject, key: str, value: object, write: Converter[object]
) -> None:
    if value is not None:
        put(data, key, value, write)
    elif key in data:
        del data[key]


def put_unless_unset(
    data: JsonObject, key: str, value: object, write: Converter[object]
) -> None:
    if value is not UNSET:
        put(data, key, value, write)
    elif key in data:
        del data[key]


@_cached
def write_object(cls: type[_Payload]) -> Converter[JsonObject]:
    def convert(value: object) -> JsonObject:
        if isinstance(value, cls):
            return value.to_dict()
        raise mismatch(cls.__name__, value)

    return convert


# Unions


def first_of(value: object, *variants: Converter[_T]) -> _T:
    """Convert with the first variant that fits, or raise the error of the first.

    Outcomes are remembered until the outermost union is done. Otherwise variants that
    contain each other would take time exponential in the depth of the value.
    """
    if len(variants) == 1:
        return variants[0](value)
    outcomes = _attempts.get(None)
    if outcomes is None:
        token = _attempts.set({})
        try:
            return first_of(value, *variants)
        finally:
            _attempts.reset(token)
    key = id(value), variants
    if key not in outcomes:
        for variant in variants:
            try:
                outcomes[key] = variant(value)
                break
            except PayloadError as error:
                outcomes.setdefault(key, error)
    outcome: _T | PayloadError = outcomes[key]
    if isinstance(outcome, PayloadError):
        raise outcome
    return outcome


def read_tagged(
    value: object, tag: str, variants: Mapping[str, Converter[_T]]
) -> _T | UnknownVariant:
    """Read the variant that the property `tag` names."""
    read = variants.get(take(properties(value), tag, string))
    return UnknownVariant(properties=properties(value)) if read is None else read(value)


def read_guarded(
    value: object, *variants: tuple[Converter[_T], JsonObject]
) -> _T | UnknownVariant:
    """Read the first variant that fits and whose constants the value does not deny."""
    data = json_object(value)
    candidates = [
        read
        for read, constants in variants
        if not any(
            kind(data.get(key)) == kind(constant) and data[key] != constant
            for key, constant in constants.items()
        )
    ]
    if not candidates:
        return UnknownVariant(properties=data.copy())
    return first_of(value, *candidates)


def write_union(
    value: object, classes: Sequence[type[_Payload]], *others: Converter[JsonValue]
) -> JsonValue:
    """Write an instance of one of `classes`, or a value that one of `others` takes."""
    for cls in classes:
        if isinstance(value, cls):
            return value.to_dict()
    if not others:
        raise mismatch(" or ".join(cls.__name__ for cls in classes), value)
    return first_of(value, *others)
