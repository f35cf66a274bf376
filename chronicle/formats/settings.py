"""The `[input]` table of chronicle.toml."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

DateOrder = Literal["day-first", "month-first"]
Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]
_TABLE = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class ColumnNames(BaseModel):
    """Your own names for columns or JSON keys, tried before the usual ones. A dot leads into an object."""

    model_config = _TABLE

    date: Names = ()
    """The column with the date. Like the others, one name or a list of names."""
    title: Names = ()
    """The column with the headline."""
    text: Names = ()
    """The column with an article's text, or a reference entry's."""
    id: Names = ()
    """The column with an article's id."""
    source: Names = ()
    """The column with the outlet's name."""
    url: Names = ()
    """The column with an article's address."""


class InputSettings(BaseModel):
    """What a file cannot say about itself."""

    model_config = _TABLE

    encoding: str | None = None
    """The encoding of tables and lists that are neither UTF-8 nor UTF-16, such as "cp1251" or "shift_jis".
    If unset, it is detected, and a note names it."""
    date_order: DateOrder | None = None
    """How to read 01/02/2024 where the other dates of its file do not tell: "day-first" or "month-first".
    If unset, such a file is refused."""
    columns: ColumnNames = ColumnNames()
    templates: dict[str, str] = Field(default={})
    """For a reference that is a sheet without sentences, by the chronicle's name: the sentence to make of
    each row, such as "{type} in {country}[ kills {deaths}]."."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError(f'unknown encoding "{encoding}"; try "cp1252" or "mac_roman"') from None
        return encoding
