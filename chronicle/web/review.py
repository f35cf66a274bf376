"""The editor's pages, and what their forms do."""

from collections.abc import Mapping
from datetime import date
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import article_handle, fingerprint
from chronicle.core.records import KINDS, Edition, Query
from chronicle.inputs.references.queries import checked_query
from chronicle.method.editing import Action, Form, in_force, overtaking
from chronicle.method.editing.corrections import PLACE, listed
from chronicle.pipeline.stages.publish import replaced_reports
from chronicle.pipeline.workspace import Workspace
from chronicle.service import published
from chronicle.service.ask import answer
from chronicle.service.edit import Editor, Receipt
from chronicle.service.names import check_new_name, save_query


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


def submit(editor: Editor, form: EditForm) -> Receipt:
    named = [each for each in form.articles if each.strip()]
    day = read_day(form.day) if form.day else None
    return {
        "pin": lambda: editor.pin(form.entry),
        "hide": lambda: editor.hide(form.entry),
        "takedown": lambda: editor.takedown(form.entry),
        "reword": lambda: editor.amend(form.entry, form.text, day),
        "requote": lambda: editor.requote(form.entry, form.number or 0),
        "correct": lambda: editor.correct(form.entry, form.fact, form.text),
        "remove": lambda: editor.remove(form.entry, form.fact),
        "redate": lambda: editor.amend(form.entry, form.text or None, read_day(form.day)),
        "merge": lambda: editor.merge(form.entry, form.other),
        "split": lambda: editor.split(form.entry, named, form.text, day),
        "add": lambda: editor.add(read_day(form.day), form.text, named, is_new=form.is_confirmed),
        "undo": lambda: editor.undo(form.number),
    }[form.action]()


def chosen(workspace: Workspace, query: Mapping[str, str]) -> str:
    return query.get("chronicle") or next(iter(workspace.chronicles()), "")


def review(workspace: Workspace, query: Mapping[str, str]) -> dict[str, object]:
    editor = Editor(workspace, chosen(workspace, query))
    log, years = editor.log(), editor.years()
    year = next((year for year in years if str(year) == query.get("year")), max(years, default=0))
    if year not in years:
        raise InputError(f"{editor.name} has no edition yet.")
    return {
        "names": workspace.chronicles(),
        "name": editor.name,
        "years": list(years),
        "year": year,
        "revision": years[year],
        "is_held": year in published.held_years(workspace, editor.name),
        "replaced": replaced_reports(workspace, editor.name),
        "standing": {name: item.entry for each in years.values() for name, item in each.items.items()},
        "changes": published.latest_changes(workspace, editor.name, year),
        "log": log,
        "in_force": {edit.number for edit in in_force(log)},
        "done": next(
            (edit for edit in log if str(edit.number) == query.get("done") and not overtaking(log, edit)),
            None,
        ),
    }


def entry(workspace: Workspace, query: Mapping[str, str]) -> dict[str, object]:
    editor = Editor(workspace, chosen(workspace, query))
    log, (revision, item) = editor.log(), editor.find(query.get("entry", ""))
    others = (each.entry for each in revision.items.values() if each is not item)
    return {
        "name": editor.name,
        "year": item.entry.date.year,
        "log": log,
        "item": item,
        "entry": item.entry,
        "other_lines": item.other_lines,
        "facts": (facts := listed(item.entry)),
        "unknown": [name for name in (PLACE, *KINDS) if name not in facts],
        "is_in_edition": any(each.id == item.entry.id for each in revision.edition.entries),
        "others": sorted(others, key=lambda each: abs(each.date - item.entry.date)),
        "articles": {article_handle(each): each for each in editor.articles(item)},
    }


def is_entry(workspace: Workspace, query: Mapping[str, str]) -> bool:
    years = Editor(workspace, chosen(workspace, query)).years()
    return any(query.get("entry") in year.items for year in years.values())


def read_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write it as in 2010-01-31.") from None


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


def submit_query(workspace: Workspace, form: AskForm) -> Edition:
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
