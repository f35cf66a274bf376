"""Whatever is done to a workspace, in whatever order, no article, edit or published address is lost."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import chronicle
from chronicle.core.records import Period
from chronicle.service import forget
from chronicle.service.backup import backup, restore
from chronicle.service.edit import Editor
from chronicle.service.forget import purge
from chronicle.service.maintain import maintain
from chronicle.service.published import release, rollback
from chronicle.store import articles, editions
from tests.pipeline.world import BUILT, PAST, World, news

NAME = "disasters"
ANY = st.integers(0, 10_000)


class Newsroom(RuleBasedStateMachine):
    def __init__(self, original, folders):
        super().__init__()
        self.folders, self.numbers = folders, count()
        self.world, self.day = original.copy(next(folders)), BUILT.last
        self.articles = {each.id: each for each in news(PAST) + news(BUILT)}
        self.edits, self.undone, self.addresses, self.is_held = [], 0, set(), False

    def entry(self, choice):
        with self.world.open() as workspace:
            entries = Editor(workspace, NAME).years()[2021].edition.entries
        free = [entry for entry in entries if not entry.edits and entry.articles]
        return free[choice % len(free)] if free else None

    def run_with(self, arrivals):
        self.articles |= {each.id: each for each in arrivals}
        self.world.deliver(f"delivery-{next(self.numbers)}", arrivals)
        chronicle.update(self.world.root, self.day)

    @rule()
    def night(self):
        self.day += timedelta(1)
        self.run_with(news([self.day]))

    @rule(choice=ANY)
    def late_article(self, choice):
        name, old = f"late-{next(self.numbers)}", news(BUILT)[choice % 500]
        self.run_with([replace(old, id=name, url="", title=f"Report {name}", text=f"More on {name}.")])

    @rule(choice=ANY, days=st.sampled_from([0, -1, -9]))
    def correction(self, choice, days):
        if entry := self.entry(choice):
            old = self.articles[entry.articles[0].id]
            self.run_with(
                [replace(old, date=old.date + timedelta(days), text=f"{old.text} Corrected.".strip())]
            )

    @rule(choice=ANY, action=st.sampled_from(["pin", "hide", "reword", "add"]))
    def edit(self, choice, action):
        if entry := self.entry(choice):
            text = f"Line {next(self.numbers)}."
            arguments = {"reword": (entry.id, text), "add": (BUILT.first, text)}.get(action, (entry.id,))
            with self.world.open() as workspace:
                self.edits.append(getattr(Editor(workspace, NAME), action)(*arguments).edit)

    @precondition(lambda self: self.edits)
    @rule()
    def undo(self):
        with self.world.open() as workspace:
            assert Editor(workspace, NAME).undo().edit.undoes == self.edits.pop().number
        self.undone += 2

    @precondition(lambda self: self.edits or self.is_held)
    @rule()
    def roll_back_or_release(self):
        with self.world.open() as workspace:
            if self.is_held or editions.current(workspace.database, NAME)[2021].number > 1:
                (release if self.is_held else rollback)(workspace, NAME, None)
                self.is_held = not self.is_held

    @rule(choice=ANY)
    def forget(self, choice):
        if entry := self.entry(choice):
            with self.world.open() as workspace:
                request = forget.of_articles(workspace, [entry.articles[0].id])
                forget.delete(workspace, request, "editor", "")
                purge(workspace)
            for each in request.shown:
                del self.articles[each.id]

    @rule()
    def maintain(self):
        with self.world.open() as workspace:
            maintain(workspace)

    @rule()
    def back_up_and_restore(self):
        root = next(self.folders)
        with self.world.open() as workspace:
            backup(workspace, root.with_suffix(".zip"))
        restore(root.with_suffix(".zip"), root)
        (root / "inbox").rmdir()
        (self.world.root / "inbox").rename(root / "inbox")
        self.world = World(root)

    @invariant()
    def nothing_is_lost(self):
        with self.world.open() as workspace:
            stored = [each.article for each in articles.read(workspace.database, Period(date.min, date.max))]
            assert len(Editor(workspace, NAME).log()) == len(self.edits) + self.undone
        assert sorted((a.id, a.date, a.text) for a in stored) == sorted(
            (a.id, a.date, a.text) for a in self.articles.values()
        )
        addresses = {path.relative_to(self.world.root) for path in (self.world.root / "site").rglob("*")}
        assert addresses >= self.addresses
        self.addresses = addresses
        shown = {entry["id"]: entry["text"] for entry in self.world.published(NAME)["entries"]}
        for edit in () if self.is_held else self.edits:
            assert (edit.item.entry.id in shown) == (edit.action != "hide")
            assert not edit.text or shown[edit.item.entry.id] == edit.text


@pytest.mark.slow
def test_nothing_is_lost(tmp_path):
    original = World.create(tmp_path / "original", names=[NAME])
    original.configure(maintenance={"refresh_days": 7})
    original.build()
    folders = (tmp_path / str(number) for number in count())
    quick = settings(
        max_examples=2,
        stateful_step_count=14,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Newsroom(original, folders), settings=quick)
