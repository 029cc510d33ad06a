"""Reading a JSON file that may be anything, one value at a time, so that its first fault is found at once."""

import gzip
import json
import math
import re
import zlib
from collections.abc import Iterator
from io import BufferedReader, BytesIO, TextIOWrapper
from typing import Any, NoReturn

from rules.core.errors import RuleError
from rules.core.text import quoted

_CHUNK = 2**18
_LARGEST_VALUE = 50_000_000
_LONGEST_TOKEN = 40  # a fault this near the end of what has been read may be only the cut
_SPACE = re.compile(r"[ \t\r\n]*")


def _refuse_number(text: str) -> NoReturn:
    raise RuleError(f"That file has the number {quoted(text)}, which is too large or has been rounded.")


def _integer(text: str) -> int:
    return int(text) if len(text) <= 20 and abs(int(text)) < 2**63 else _refuse_number(text)


def _fraction(text: str) -> float:
    """An id that has been through floating point is no longer that id."""
    return float(text) if math.fabs(float(text)) < 2**53 else _refuse_number(text)


DECODER = json.JSONDecoder(parse_int=_integer, parse_float=_fraction, parse_constant=_refuse_number)


class JsonStream:
    """Takes UTF-8, UTF-16 or UTF-32, compressed with gzip or not. Every fault is a `RuleError`."""

    def __init__(self, data: bytes, most: int) -> None:
        self._source = BytesIO(data)
        self._most = most
        self._file: TextIOWrapper | None = None
        self._text = ""
        self._at = self._read = 0

    def keys(self) -> Iterator[str]:
        """Those of the object that comes next. The caller must read each one's value."""
        for _ in self._parts("{", "}"):
            key = self.value()
            if not isinstance(key, str):
                self._refuse("expected a name")
            self._take(":")
            yield key

    def items(self) -> Iterator[Any]:
        for _ in self._parts("[", "]"):
            yield self.value()

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise RuleError("That file is nested too deeply to be an export.") from None
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _LONGEST_TOKEN
                if not (cut and self._read_more()):
                    self._at = error.pos
                    self._refuse(error.msg.lower().removesuffix(" at"))
            else:
                if end < len(self._text) - _LONGEST_TOKEN or not self._read_more():
                    self._at = end
                    return value

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            if space and (space.end() < len(self._text) or not self._read_more()):
                self._at = space.end()
                return self._text[self._at : self._at + 1]

    def finish(self) -> None:
        if self.peek():
            self._refuse("there is more after its end")

    def _parts(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            self._refuse(f"expected {quoted(mark)}")
        self._at += 1

    def _refuse(self, fault: str) -> NoReturn:
        position = self._read - len(self._text) + self._at + 1
        raise RuleError(f"That file is not readable JSON: {fault} at character {position:,}.")

    def _read_more(self) -> bool:
        """Doubles what is held, so that parsing a long value again and again stays linear."""
        held = len(self._text) - self._at
        try:
            self._file = self._file or _as_text(self._source)
            more = self._file.read(max(_CHUNK, min(held, _LARGEST_VALUE - held + 1)))
        except UnicodeError as error:
            raise RuleError("That file is not readable JSON: it is not UTF-8 or UTF-16 text.") from error
        except (OSError, EOFError, zlib.error) as error:
            raise RuleError("That compressed file is damaged.") from error
        if not more:
            return False
        self._read += len(more)
        if self._read > self._most:
            raise RuleError(f"That file unpacks to more than {self._most / 1e6:g} MB, which is the limit.")
        if held + len(more) > _LARGEST_VALUE:
            raise RuleError(f"That file has more than {_LARGEST_VALUE / 1e6:g} MB in one record or entry.")
        self._text, self._at = self._text[self._at :] + more, 0
        return True


def _as_text(source: BytesIO) -> TextIOWrapper:
    compressed = source.getvalue().startswith(b"\x1f\x8b")
    file = BufferedReader(gzip.GzipFile(fileobj=source) if compressed else source)
    return TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), newline="")
