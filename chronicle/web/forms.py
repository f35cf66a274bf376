"""What the pages' forms send, and what each asks of the service."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from chronicle.core.errors import InputError
from chronicle.core.records import Edition, Query
from chronicle.method.editing import Action, Form
from chronicle.service import Workspace
from chronicle.service.ask import ask, checked_query, mark
from chronicle.service.edit import Editor
from chronicle.service.edit.submission import Receipt


class EditForm(BaseModel):
    token: str = ""
    action: Action
    entry: str = ""
    other: str = ""
    text: str = ""
    day: str = ""
    fact: str = ""
    articles: list[str] = []
    number: int | None = None
    key: str = ""
    seen: str = ""
    is_confirmed: bool = False
    edits_seen: NonNegativeInt | None = None

    @property
    def sent(self) -> Form | None:
        """A program may post without a key, and is then taken at its word."""
        form = Form(self.key, self.entry, self.seen, self.other, self.is_confirmed, self.edits_seen)
        return form if self.key else None

    def submit(self, editor: Editor) -> Receipt:
        named = [each for each in self.articles if each.strip()]
        day = _day(self.day) if self.day else None
        return {
            "pin": lambda: editor.pin(self.entry),
            "hide": lambda: editor.hide(self.entry),
            "takedown": lambda: editor.takedown(self.entry),
            "reword": lambda: editor.amend(self.entry, self.text, day),
            "requote": lambda: editor.requote(self.entry, self.number or 0),
            "correct": lambda: editor.correct(self.entry, self.fact, self.text),
            "remove": lambda: editor.remove(self.entry, self.fact),
            "redate": lambda: editor.amend(self.entry, self.text or None, _day(self.day)),
            "merge": lambda: editor.merge(self.entry, self.other),
            "split": lambda: editor.split(self.entry, named, self.text, day),
            "add": lambda: editor.add(_day(self.day), self.text, named, is_new=self.is_confirmed),
            "undo": lambda: editor.undo(self.number),
        }[self.action]()


class AskForm(BaseModel):
    token: str = ""
    action: Literal["ask", "save"] = "ask"
    shape: Literal["list", "timeline"] = "list"
    words: str = ""
    like: str = ""
    unlike: str = ""
    first: str = ""
    last: str = ""
    top: int = 30
    name: str = ""
    seen: str = ""
    """The `mark` of the answer that the page showed."""
    right: list[str] = []
    wrong: list[str] = []

    def with_marks(self) -> "AskForm":
        """The lines that were marked join the examples, where they can be seen and taken back."""
        like = [each for each in [*self.like.splitlines(), *self.right] if each not in self.wrong]
        unlike = [each for each in self.unlike.splitlines() if each not in self.right] + self.wrong
        texts = ("\n".join(dict.fromkeys(filter(str.strip, each))) for each in (like, unlike))
        return self.model_copy(update={"like": next(texts), "unlike": next(texts), "right": [], "wrong": []})

    def mark(self, found: Edition) -> str:
        return mark(self.query, found)

    def submit(self, workspace: Workspace) -> Edition:
        return ask(workspace, self.query, self.name.strip() if self.action == "save" else None, self.seen)

    @property
    def query(self) -> Query:
        first, last = (_day(each) if each else None for each in (self.first, self.last))
        if self.shape == "timeline":
            return checked_query(self.words, (), (), first, last, self.top, is_timeline=True)
        return checked_query(
            self.words, self.like.splitlines(), self.unlike.splitlines(), first, last, self.top
        )


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write it as in 2010-01-31.") from None
