"""The types of an action's options, each with its limit."""

from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from rules.core import limits
from rules.core.text import clean_name, clean_text, within


def between(low: int, high: int) -> AfterValidator:
    def check(number: int, info: ValidationInfo) -> int:
        return within(number, f"The {info.field_name} option", low, high)

    return AfterValidator(check)


def at_most(length: int) -> AfterValidator:
    def check(text: str, info: ValidationInfo) -> str:
        return clean_text(text, f"the {info.field_name} option", length)

    return AfterValidator(check)


Name = Annotated[str, AfterValidator(clean_name)]


Words = Annotated[str, at_most(limits.LINE)]


Quantity = Annotated[int, between(1, limits.QUANTITY)]
