"""Edits from pages, which may be stale or sent twice."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from chronicle.method.editing import ChangedError, Form, UnconfirmedError, state
from chronicle.pipeline.workspace import Workspace
from chronicle.service.edit import Editor


@pytest.fixture
def desk(world):
    with Workspace(world.root) as workspace:
        yield Editor(workspace, "disasters")


def opened(desk, entry, key="page", **more):
    form = Form(key, entry, state(desk.find(entry)[1], ""), edits_seen=len(desk.log()), **more)
    return Editor(desk.workspace, desk.name, "editor", form)


def shown(desk):
    return [*desk.years().values()][-1].edition.entries


def test_an_edit_of_an_entry_that_has_been_merged_away_reaches_no_other(desk):
    a, b, c = (each.id for each in shown(desk)[:3])
    stale, taking = opened(desk, a), opened(desk, c, other=a)
    desk.merge(b, a)
    for edit in (lambda: stale.hide(a), lambda: stale.reword(a, "Other."), lambda: taking.merge(c, a)):
        with pytest.raises(ChangedError, match=r"merged .* no longer an entry"):
            edit()
    assert len(desk.log()) == 1


def test_a_stale_merge_does_not_swallow_an_entry_that_another_editor_has_worked_on(desk):
    a, b, c, d = (each.id for each in shown(desk)[:4])
    stale = opened(desk, a, other=b)
    desk.pin(b)
    with pytest.raises(ChangedError, match="pinned"):
        stale.merge(a, b)
    desk.merge(a, c)
    stale = opened(desk, a)
    desk.merge(a, d)
    with pytest.raises(ChangedError, match="merged"):
        stale.hide(a)


def test_a_form_that_is_sent_again_does_not_report_an_edit_that_no_longer_holds(desk):
    entry = shown(desk)[0].id
    page = opened(desk, entry)
    page.reword(entry, "Mine.")
    desk.reword(entry, "No, mine.")
    with pytest.raises(ChangedError, match=r"as edit 1.*No, mine"):
        page.reword(entry, "Mine.")


def test_a_form_that_is_sent_twice_counts_once_even_after_it_is_undone(desk):
    entry = shown(desk)[0].id
    twice = [opened(desk, entry) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        assert [each.edit.number for each in pool.map(lambda page: page.hide(entry), twice)] == [1, 1]
    desk.undo()
    with pytest.raises(ChangedError, match="undid edit 1"):
        twice[0].hide(entry)
    assert len(desk.log()) == 2


def test_an_entry_that_would_displace_another_is_warned_of(desk, caplog):
    other = shown(desk)[0]
    arguments = other.date, "A dam gives way.", [other.articles[0].id]
    with pytest.raises(UnconfirmedError, match="takes the place of"):
        Editor(desk.workspace, desk.name, form=Form("page")).add(*arguments)
    assert not desk.log()
    desk.add(*arguments)
    assert other.text in caplog.text
