"""The page on which a query is asked, sharpened and saved."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from chronicle.admin.names import check_new_name, save_query
from chronicle.errors import InputError
from chronicle.fingerprints import fingerprint
from chronicle.orchestration.ui.review import read_day
from chronicle.queries.ask import answer
from chronicle.records import Edition, Query
from chronicle.references.queries import checked_query
from chronicle.workspace import Workspace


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
        return fingerprint(self.query, [(each.date, each.text) for each in found.entries])

    @property
    def query(self) -> Query:
        first, last = (read_day(each) if each else None for each in (self.first, self.last))
        if self.shape == "timeline":
            return checked_query(self.words, (), (), first, last, self.top, is_timeline=True)
        return checked_query(
            self.words, self.like.splitlines(), self.unlike.splitlines(), first, last, self.top
        )


def blank(workspace: Workspace, _: Mapping[str, str]) -> dict[str, object]:
    return {"form": AskForm(), "found": None}


def submit(workspace: Workspace, form: AskForm) -> Edition:
    if form.action == "save":
        check_new_name(workspace, form.name.strip())
    found = answer(workspace, form.query)
    if form.action == "save":
        if form.seen != form.mark(found):
            raise InputError(
                "The question or the news has changed since you asked, so nothing was saved. "
                "Ask again, read the answer, and then save."
            )
        save_query(workspace, form.name.strip(), form.query, found)
    return found
