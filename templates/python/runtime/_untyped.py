"""Any JSON, such as a tool's arguments, to and from types of the user's own."""

import dataclasses
import enum
import functools
import types
import typing
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from . import _codec, _types
from ._values import (
    UNSET,
    JsonObject,
    JsonValue,
    OpenEnum,
    PayloadError,
    UnknownVariant,
    Unset,
)

_T = TypeVar("_T")

_SCALARS: dict[object, _codec.Converter[object]] = {
    Any: _codec.json_value,
    object: _codec.json_value,
    type(None): _codec.null,
    bool: _codec.boolean,
    int: _codec.integer,
    float: _codec.number,
    str: _codec.string,
}


def read_as(cls: type[_T], value: JsonValue | Unset) -> _T:
    """Read any JSON as a dataclass or a `TypedDict`, or raise `PayloadError`.

    Keys are the names of its fields, and other properties are passed over. A field can
    be a JSON scalar, a list, a tuple, a dict, a `Sequence`, a `Mapping`, a union, a
    `Literal`, a `NewType`, an enum, a payload of this package or another such class.
    """
    return typing.cast("_T", _read(cls, value))


def overlay(original: JsonValue | Unset, changed: object) -> JsonObject:
    """Make the object to send in place of `original`, from a dataclass or a dict.

    Properties that `changed` lacks are kept, and those that it changes to `None` or sets
    to `UNSET` are removed.
    """
    if dataclasses.is_dataclass(changed):
        changed = _encoded(changed) | _own_fields(changed)
    if not isinstance(changed, Mapping):
        expected = "a dataclass or a dict"
        raise _codec.mismatch(expected, changed)
    kept = original if isinstance(original, dict) else {}
    return {
        key: _write(value)
        for key, value in {**kept, **changed}.items()
        if value is not UNSET and (value is not None or kept.get(key, UNSET) is None)
    }


def _read(hint: object, value: object) -> object:
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in _SCALARS:
        return _SCALARS[origin](value)
    if origin in (typing.Union, types.UnionType):
        return _codec.first_of(value, *_readers(arguments))
    if origin in (list, Sequence):
        return _read_items((*arguments, ...), value)
    if origin is tuple:
        return tuple(_read_items(arguments or (...,), value))
    if isinstance(hint, typing.NewType):
        return _read(hint.__supertype__, value)
    if origin in (dict, Mapping):
        item = arguments[1] if arguments else Any
        return _codec.entries(value, functools.partial(_read, item))
    if origin is typing.Literal:
        return _choose([(choice, choice) for choice in arguments], value)
    if isinstance(hint, enum.EnumType):
        members: list[enum.Enum] = list(hint)
        return _choose([(member.value, member) for member in members], value)
    if isinstance(origin, type):
        return _read_class(origin, value)
    message = f"read_as cannot read {hint!r}"
    raise TypeError(message)


def _readers(members: tuple[object, ...]) -> list[_codec.Converter[object]]:
    """List the ways to read a union. For this package's variants, the schema decides."""
    bases = {it: base for it in members if isinstance(it, type) and (base := _base(it))}
    payloads = frozenset(bases.values())
    decode = _decoder(payloads) if len(payloads) > 1 else None
    return [
        functools.partial(_read_variant, decode, member)
        if decode and isinstance(member, type) and member in bases
        else functools.partial(_read, member)
        for member in members
        if member is not Unset
    ]


@functools.cache
def _decoder(variants: frozenset[type]) -> _codec.Converter[object] | None:
    """Find the decoder of this package's smallest union that has all of `variants`."""
    unions = {
        decode: set(typing.get_args(typing.get_type_hints(decode)["return"]))
        for name, decode in vars(_types).items()
        if name.startswith("decode_")
    }
    fitting = [decode for decode, members in unions.items() if variants <= members]
    return min(fitting, key=lambda decode: len(unions[decode]), default=None)


def _read_variant(decode: _codec.Converter[object], cls: type, value: object) -> object:
    variant = decode(value)
    if not issubclass(cls, type(variant)):
        raise _codec.mismatch(cls.__name__, variant)
    return variant if _is_payload(cls) else _read_class(cls, value)


def _read_items(hints: tuple[object, ...], value: object) -> list[object]:
    """Read an array by one hint for each item, or by one for all and then `...`."""
    items = _codec.json_array(value)
    if hints[-1] is ...:
        hints = (hints[:-1] or (Any,)) * len(items)
    if len(items) != len(hints):
        problem = f"expected {len(hints)} items, got {len(items)}"
        raise PayloadError(problem)
    return [
        _codec.at(index, item, functools.partial(_read, hints[index]))
        for index, item in enumerate(items)
    ]


def _choose(choices: list[tuple[object, object]], value: object) -> object:
    for wire, choice in choices:
        if wire == value and isinstance(wire, bool) == isinstance(value, bool):
            return choice
    listed = ", ".join(repr(wire) for wire, _ in choices)
    problem = f"expected one of {listed}, got {value!r}"
    raise PayloadError(problem)


def _read_class(cls: type, value: object) -> object:
    if issubclass(cls, OpenEnum):
        return cls.unknown(_codec.string(value))
    if cls is UnknownVariant:
        return UnknownVariant(properties=_codec.properties(value))
    if _is_payload(cls):
        return typing.cast("Any", cls).from_dict(value)
    if dataclasses.is_dataclass(cls):
        required = {
            field.name: field.default is field.default_factory  # Both are MISSING.
            for field in _declared(cls)
            if field.init
        }
    elif "__required_keys__" in vars(cls):  # Also that of `typing_extensions`.
        keys = vars(cls)["__required_keys__"]
        required = {
            name: _is_required(hint, otherwise=name in keys)
            for name, hint in typing.get_type_hints(cls, include_extras=True).items()
        }
    else:
        message = f"read_as cannot read {cls!r}: use a dataclass or a TypedDict"
        raise TypeError(message)
    data, hints = _codec.properties(value), typing.get_type_hints(cls)
    fields = {
        name: _codec.take(data, name, functools.partial(_read, hints[name]))
        for name, is_required in required.items()
        if is_required or name in data
    }
    base = typing.cast("Any", _base(cls))
    if base is None:
        return cls(**fields)
    for name, hint in typing.get_type_hints(base).items():
        if hints[name] != hint:
            message = (
                f"read_as cannot read {cls.__name__}.{name} as another type than "
                f"{base.__name__} gives it: read that field with a call of its own"
            )
            raise TypeError(message)
    # `from_dict` calls its class with the payload's fields, which join the subclass's.
    return base.from_dict.__func__(functools.partial(cls, **fields), value)


def _is_required(hint: object, *, otherwise: bool) -> bool:
    """Find a key's own mark, which `__required_keys__` misses in a string annotation."""
    while origin := typing.get_origin(hint):
        if origin in (typing.Required, typing.NotRequired):
            return origin is typing.Required
        hint = next(iter(typing.get_args(hint)), None)
    return otherwise


def _is_payload(cls: type) -> bool:
    """Tell a payload of this package, whose fields are not named as on the wire."""
    is_generated = cls.__module__ == _types.__name__ and not issubclass(cls, OpenEnum)
    return is_generated or cls is UnknownVariant


def _base(cls: type) -> type | None:
    """Find the payload that a class is, or that it extends."""
    return next(filter(_is_payload, cls.__mro__), None)


def _declared(cls: type) -> list[dataclasses.Field[object]]:
    """List the fields of a dataclass that are named as on the wire: all but a payload's."""
    inherited = getattr(_base(cls), "__dataclass_fields__", ())
    return [it for it in dataclasses.fields(cls) if it.name not in inherited]


def _encoded(instance: object) -> JsonObject:
    """Encode the part of a dataclass that is a payload."""
    if _base(type(instance)) is None:
        return {}
    return dict(typing.cast("Any", instance).to_dict())


def _own_fields(instance: object) -> JsonObject:
    return {it.name: getattr(instance, it.name) for it in _declared(type(instance))}


def _write(value: object) -> JsonValue:
    if dataclasses.is_dataclass(value):
        return overlay(_encoded(value), _own_fields(value))
    if isinstance(value, Mapping):
        return {key: _write(item) for key, item in value.items() if item is not UNSET}
    if isinstance(value, (list, tuple)):
        return [_write(item) for item in value]
    if isinstance(value, enum.Enum) and value is not UNSET:
        return _write(value.value)
    if value is None or isinstance(value, (str, int, float)):
        return value
    expected = "a JSON value"
    raise _codec.mismatch(expected, value)
