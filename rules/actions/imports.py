"""Reviewing a spreadsheet before it is imported."""

from pydantic import Field

from rules.core.action import Query


class ReviewSheet(Query, wire="ReviewSheet"):
    of: str  # the importer's noun
    file: str  # which upload
    corrections: dict[int, str] = Field(default_factory=dict)
    column: int | None = None  # the one being corrected
    meaning: str | None = None
    accept: bool = False


class KeptSheet(Query, wire="KeptSheet"):
    """An upload that waits for Import. It is stored like a long button, and erased along with those."""

    text: str
