"""What is stored of play between the fights."""

from typing import Literal

from pydantic import Field

from rules.core.stored import Record, Verbatim

NoteKind = Literal["npc", "place", "quest", "other"]


class Scene(Record):
    """Those who are together in one channel or thread."""

    name: Verbatim[str] = ""
    place: int
    parent: int | None = None
    private: bool = False
    who: list[int] = Field(default_factory=list)  # besides the foes and allies that were made there
    called: int = 0  # the entry that last asked everyone to post

    @property
    def title(self) -> str:
        return self.name or "The scene"


class Note(Record):
    name: Verbatim[str]
    kind: NoteKind = "other"
    text: Verbatim[str] = ""
    secret: Verbatim[str] = ""
    portrait: Verbatim[str] = ""
    done: bool = False
    author: int | None = None  # who may change it, besides a GM
    text_authors: list[int] = Field(default_factory=list)  # everyone whose words are in it
    secret_author: int | None = None
    place: int = 0
    private: bool = False  # written in a private thread, and known only there

    @property
    def ref(self) -> str:
        return f"#{self.id}"

    @property
    def writers(self) -> tuple[int | None, ...]:
        return self.author, *self.text_authors, self.secret_author

    @property
    def gm_only(self) -> bool:
        return bool(self.secret) and not self.text


# These two are kept outside the journal. Reading and chatting are not play, and must never stand in an undo's way.


class Attendance(Record):
    """Who has posted in the scene with this id."""

    answered: dict[int, int] = Field(default_factory=dict)  # each member, with the last call that they answered
    complete: int = 0  # the last call that everyone answered


class Bookmark(Record):
    """How far the member with this id has caught up."""

    read_to: int = 0
