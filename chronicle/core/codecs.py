"""How records are stored. Each class lists its stored names, so renaming it or a field changes no byte.

tests/store/stored.txt has a frozen sample of each kind that lasts.
"""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cache
from operator import not_
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Record = TypeVar("Record")
STORED_NAMES: dict[type, dict[str, str]] = {}
"""By class and field."""
UNLESS_EMPTY = {"exclude_if": not_}
"""The metadata of a field that is left out while it is empty, so that adding it changes no byte or id."""


def stored(names: str) -> Callable[[type[Record]], type[Record]]:
    """Give a dataclass the stored names of its fields, in their order. A released name never changes.

    A new field needs a default, which the records that are already stored then have.
    """

    def declare(kind: Any) -> Any:
        own = [each.name for each in fields(kind)]
        if len(own) != len(names.split()):
            raise TypeError(f"{kind.__name__} needs a stored name for each of: {' '.join(own)}")
        STORED_NAMES[kind] = dict(zip(own, names.split(), strict=True))
        kind.__pydantic_config__ = {"alias_generator": STORED_NAMES[kind].__getitem__}
        return kind

    return declare


def encode(record: object) -> bytes:
    return _adapter(type(record)).dump_json(record, by_alias=True)


def decode(kind: type[Record], text: bytes | str) -> Record:
    return cast(Record, _adapter(kind).validate_json(text))


def to_plain(record: object) -> Any:
    """As lists, dictionaries and scalars, for a column that holds JSON."""
    return _adapter(type(record)).dump_python(record, mode="json", by_alias=True)


def from_plain(kind: type[Record], plain: object) -> Record:
    return cast(Record, _adapter(kind).validate_python(plain))


def to_fields(record: object) -> dict[str, Any]:
    """Its values as they are, by their stored names: a table's row, or a file's arrays."""
    return {name: getattr(record, field) for field, name in STORED_NAMES[type(record)].items()}


def to_known_fields(record: Any) -> dict[str, Any]:
    """Without those that are left out while they are empty."""
    own = zip(fields(record), to_fields(record).items(), strict=True)
    return {name: value for field, (name, value) in own if value or field.metadata != UNLESS_EMPTY}


def from_fields(kind: type[Record], values: Mapping[str, Any]) -> Record:
    return kind(*(values[name] for name in STORED_NAMES[kind].values()))


def _new_adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter  # Slow to import, and every command loads the records.

    return TypeAdapter(kind)


_adapter: Callable[[Any], "TypeAdapter[Any]"] = cache(_new_adapter)
