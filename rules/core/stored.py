"""The base of everything that is stored.

Fields left at their default are not written, so field names and defaults are part of the stored format.
To rename a field, keep its stored name with `Field(alias="old")`.
"""

from typing import TYPE_CHECKING, Annotated, TypeVar

from pydantic import BaseModel, ConfigDict

T = TypeVar("T")
VERBATIM = "verbatim"
# Erasing a member takes their characters' names out of every stored text, unless its field is `Verbatim[...]`:
# someone else's own words, or a code that the rules read.
Verbatim = Annotated[T, VERBATIM]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", serialize_by_alias=True, validate_by_name=True)

    if not TYPE_CHECKING:
        __setattr__ = object.__setattr__  # pydantic's only refuses unknown fields, as mypy does, and is slow

    def __eq__(self, other: object) -> bool:
        """Pydantic's own takes ten times as long to tell two creatures apart."""
        return type(self) is type(other) and vars(self) == vars(other)

    __hash__ = None  # type: ignore[assignment]  # pydantic gives a frozen model one

    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Record(Model):
    """The unit that is loaded, saved and undone."""

    id: int = 0

    @property
    def gone(self) -> bool:
        """Out of play, and so loaded only on request."""
        return False
