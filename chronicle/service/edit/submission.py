"""One request for an edit: refuse it if it is stale, record it once, and publish what it changes."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from chronicle.core.errors import CheckFailedError, InputError
from chronicle.core.fingerprints import article_key
from chronicle.core.records import Edition, Entry
from chronicle.method.editing import (
    ChangedError,
    Edit,
    Form,
    UnconfirmedError,
    overtaking,
    state,
)
from chronicle.method.editing.drafts import Item
from chronicle.method.editing.revision import Revision
from chronicle.pipeline import edits
from chronicle.pipeline.stages.publish import publish
from chronicle.service.edit.review import Review
from chronicle.store import editions, takedowns
from chronicle.store.progress import lease

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receipt:
    edit: Edit
    held: tuple[int, ...]
    """The years that it changes, but that a rollback holds as they are."""


class Submission:
    """`request` is a fingerprint of who asks for what. `form` is given if they ask from a page."""

    def __init__(self, review: Review, request: str, form: Form | None) -> None:
        self.review, self.request, self.form = review, request, form
        self.workspace, self.name = review.workspace, review.name

    def make(self, action: str, compose: Callable[[], Edit]) -> Receipt:
        """A request that has made its edit already only publishes."""
        with lease(self.workspace.database, f"edits of {self.name}"):
            if not (edit := self._made_before()):
                self._require_as_seen(action)
                self._record(edit := replace(compose(), key=self.request if self.form else ""))
        return self._publish(edit)

    def _made_before(self) -> Edit | None:
        """The edit that this very request has made. It is never made again, whatever has become of it."""
        history = self.review.log()
        if editions.unfinished_command(self.workspace.database, self.name) == self.request:
            return history[-1]
        made = next((each for each in history if each.key == self.request), None)
        if made and (later := overtaking(history, made)):
            raise ChangedError(
                f"This form was sent before, as edit {made.number}, so nothing was done. "
                f"Since then, {later.who} {later}. To change that, ask again."
            )
        return made

    def _require_as_seen(self, action: str) -> None:
        if not (form := self.form) or not form.seen:
            return
        items = {item.entry.id: item for item in self.review.items()}
        unseen = [] if form.edits_seen is None else self.review.log()[form.edits_seen :]
        for name in filter(None, (form.entry, form.other)):
            is_edited = name not in items or any(each.is_of(name) for each in unseen)
            if is_edited or (name == form.entry and state(items[name], action) != form.seen):
                raise ChangedError(self._what_became_of(name, items))

    def _what_became_of(self, name: str, items: Mapping[str, Item]) -> str:
        own = [each for each in self.review.log() if each.is_of(name)]
        parts = ["The entry has changed since you opened the page, so nothing was done."]
        parts += [f"The last edit of it: {edit.who} {edit}." for edit in own[-1:]]
        if name not in items:
            return " ".join([*parts, "It is no longer an entry of its own."])
        entry = items[name].entry
        return " ".join([*parts, f"It is now “{entry.text}”, on {entry.date}. To change that, ask again."])

    def _record(self, edit: Edit) -> None:
        database, before = self.workspace.database, self.review.years()
        if any(map(takedowns.marks(database).covers, edit.written)):
            raise InputError("Those words were forgotten, so they cannot be published again. Write others.")
        after = {year: each.edition for year, each in self.review.revised([*self.review.log(), edit]).items()}
        is_listed = any(e.id == edit.item.entry.id for each in after.values() for e in each.entries)
        if edit.action in ("add", "pin") and not is_listed:
            raise InputError("That story was taken down in every chronicle. Undo the takedown first.")
        for year in after:
            if _repeats(after[year].entries) > _repeats(before[year].edition.entries):
                raise InputError("Another entry has that date and text already. Merge the two instead.")
            if edit.action == "add":
                self._warn_of_displaced(edit.item, before[year].edition, after[year])
        with database.transaction() as connection:
            edits.write(connection, self.name, edit)
            editions.begin_command(connection, self.name, self.request)

    def _warn_of_displaced(self, added: Item, before: Edition, after: Edition) -> None:
        """A page can ask first. A command goes on."""
        kept = {entry.id for entry in after.entries}
        for entry in before.entries:
            if entry.id not in kept and any(article_key(e) in added.articles for e in entry.articles[:1]):
                warning = f"The new entry takes the place of “{entry.text}”, whose article it cites."
                if self.form and not self.form.is_confirmed:
                    raise UnconfirmedError(
                        f"{warning} Cite another, reword that entry instead, or confirm it."
                    )
                log.warning("%s `chronicle edit undo` brings that back.", warning)

    def _publish(self, edit: Edit) -> Receipt:
        """Only the years that the edit changes."""
        earlier = self.review.log()[: edit.number - 1]
        if (takedown := earlier[edit.undoes - 1] if edit.undoes else edit).action == "takedown":
            for other in self.review.others():
                _heed(other, takedown)
        changed = _changed(self.review.revised(earlier), self.review.revised([*earlier, edit]))
        publish(self.workspace, self.name, changed)
        return Receipt(edit, tuple(sorted(changed & editions.held(self.workspace.database, self.name))))


def _heed(review: Review, takedown: Edit) -> None:
    """Another chronicle's, or its undoing. If this edition must wait, the site withholds it anyway."""
    own, standing = review.log(), edits.takedowns(review.workspace.database, but=review.name)
    rest = [each for each in standing if each != takedown]
    changed = _changed(review.revised(own, rest), review.revised(own, [*rest, takedown]))
    try:
        publish(review.workspace, review.name, changed)
    except CheckFailedError as failure:
        log.warning("%s: %s", review.name, failure)


def _changed(before: Mapping[int, Revision], after: Mapping[int, Revision]) -> set[int]:
    return {year for year in after if before[year].edition != after[year].edition}


def _repeats(entries: Sequence[Entry]) -> int:
    return len(entries) - len({(entry.date, entry.text) for entry in entries})
