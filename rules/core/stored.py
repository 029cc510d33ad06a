"""The base of everything that is stored.

Fields left at their default are not written, so field names and defaults are part of the stored format.
To rename a field, keep its stored name with `Field(alias="old")`.
"""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", serialize_by_alias=True, validate_by_name=True)

    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Record(Model):
    """The unit that is loaded, saved and undone."""

    id: int = 0

    @property
    def gone(self) -> bool:
        """Out of play, and so loaded only on request."""
        return False
