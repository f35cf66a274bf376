"""What a person has withdrawn is in no published file, and every address still answers."""

import html
import random
import shutil
from contextlib import suppress
from dataclasses import replace

import pytest

import chronicle
from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.records import REMOVED
from chronicle.method.editing import in_force
from chronicle.pipeline.stages import site as stage
from chronicle.service import forget
from chronicle.service.edit import Editor
from chronicle.service.forget import purge
from chronicle.service.published import release, rollback, site_file
from chronicle.store import editions
from tests.pipeline.test_forget import FALSE, traces
from tests.pipeline.world import BUILT, MONDAY, NIGHTS, TUESDAY, news

NAME, TWIN = "disasters", "twin"
SECRET = "s3cr3t"


def site(world):
    """Each file's text, without the escapes of its format."""
    return {
        str(path.relative_to(world.root / "site")): html.unescape(raw.decode()).replace("\\", "")
        for path, (raw, _) in world.files("site").items()
    }


def saying(world, text):
    return [path for path, content in site(world).items() if text in content]


def edit(world, action, *arguments, name=NAME):
    with world.open() as workspace:
        return getattr(Editor(workspace, name, "Ed"), action)(*arguments).edit


def add_twin(world):
    shutil.copy(world.root / f"references/{NAME}.csv", world.root / f"references/{TWIN}.csv")


@pytest.fixture(scope="module")
def rumoured(built, tmp_path_factory):
    world = built.copy(tmp_path_factory.mktemp("rumoured") / "copy").only(NAME)
    world.deliver("rumours", FALSE)
    world.night(MONDAY)
    assert saying(world, "Zanthrax")
    return world


@pytest.fixture
def misled(rumoured, tmp_path):
    """A false story is in the second edition."""
    return rumoured.copy(tmp_path / "copy")


def test_a_hidden_entry_leaves_every_file_until_that_is_undone(misled):
    misled.configure(site={"whole_editions": 1})
    edit(misled, "pin", "Zanthrax")
    before = site(misled)
    hidden = edit(misled, "hide", "Zanthrax").item.entry

    assert saying(misled, "Zanthrax") == []
    assert site(misled)[f"{NAME}/2021/events/{hidden.id}.html"].count("Withdrawn.") == 1
    with misled.open() as workspace:
        assert b"Zanthrax" not in site_file(workspace, f"{NAME}/2021/editions/2.json")

    edit(misled, "undo")
    assert site(misled)[f"{NAME}/2021/editions/2.html"] == before[f"{NAME}/2021/editions/2.html"]


def test_an_editors_words_go_once_they_no_longer_stand(world):
    entry = next(each for each in chronicle.edition(world.root, NAME).entries if each.developments)
    edit(world, "reword", entry.id, "Libel one.")
    edit(world, "reword", entry.id, "Fair words.")
    for arguments in (
        ("add", entry.date, "Libel two."),
        ("correct", entry.id, "place", "Libelton, FR"),
        ("correct", entry.id, str(entry.developments[0].date), "Libel three."),
    ):
        edit(world, *arguments)
        assert saying(world, "Libel")
        edit(world, "undo")
        assert saying(world, "Libel") == []
    edit(world, "undo", 2)
    assert (bool(saying(world, "Libel one.")), saying(world, "Fair words.")) == (True, [])


def test_a_removed_development_leaves_past_editions(world):
    entry, turn = next(
        (entry, turn)
        for entry in chronicle.edition(world.root, NAME).entries
        for turn in entry.developments
        if str(entry).count(turn.text) == 1
    )
    edit(world, "remove", entry.id, str(turn.date))
    assert saying(world, turn.text) == []


def test_a_rolled_back_edition_no_longer_shows_what_it_brought(misled):
    before = site(misled)
    with misled.open() as workspace:
        rollback(workspace, NAME, None)
        assert saying(misled, "Zanthrax") == []
        assert site(misled).keys() > before.keys()
        assert "was rolled back" in site(misled)[f"{NAME}/2021/editions/2.html"]

        held = chronicle.edition(misled.root, NAME).entries[0]
        edit(misled, "hide", held.id)
        assert saying(misled, held.text) == []
        release(workspace, NAME, None)
    assert "Zanthrax" in site(misled)[f"{NAME}/index.html"]


def test_a_takedown_reaches_every_chronicle_and_those_that_come_later(misled):
    add_twin(misled)
    misled.night(TUESDAY)
    edit(misled, "reword", "Zanthrax", "Zanthrax lies in ruins.", name=TWIN)
    edit(misled, "hide", "Zanthrax")
    assert "Zanthrax" in site(misled)[f"{TWIN}/index.html"]

    assert chronicle.takedown(misled.root, NAME, "Zanthrax") == 2
    assert saying(misled, "Zanthrax") == []
    assert REMOVED not in site(misled)[f"{TWIN}/chronicle.json"]

    shutil.copy(misled.root / f"references/{NAME}.csv", misled.root / "references/later.csv")
    chronicle.update(misled.root, TUESDAY)
    assert saying(misled, "Zanthrax") == []

    edit(misled, "undo")
    assert {path.split("/")[0] for path in saying(misled, "Zanthrax")} >= {TWIN, "later"}


def test_an_entry_that_only_past_editions_have_can_be_hidden(misled):
    misled.configure(chronicles={NAME: {"require": ["flood"]}})
    chronicle.update(misled.root, MONDAY)
    assert "Zanthrax" not in str([each["text"] for each in misled.published(NAME)["entries"]])
    edit(misled, "hide", "Zanthrax")
    assert saying(misled, "Zanthrax") == []


@pytest.mark.parametrize("actions", [["takedown"], ["hide", "takedown"]])
def test_an_earlier_line_goes_alone_and_its_story_stays(misled, actions):
    first = next(each for each in chronicle.edition(misled.root, NAME).entries if "Zanthrax" in each.text)
    edit(misled, "requote", first.id, 2)  # The first other line is the same with "officials said".
    now = next(each for each in chronicle.edition(misled.root, NAME).entries if each.id == first.id)
    for action in actions:
        assert "earlier line" in str(edit(misled, action, first.text))
        assert saying(misled, first.text) == saying(misled, first.articles[0].url) == []
        assert now.text in site(misled)[f"{NAME}/index.html"]

    edit(misled, "undo", 1)  # The ranker would quote that line again.
    assert saying(misled, first.text) == []
    assert "Zanthrax" in next(e["text"] for e in misled.published(NAME)["entries"] if e["id"] == first.id)
    for _ in actions:
        edit(misled, "undo")
    assert first.text in site(misled)[f"{NAME}/2021/editions/2.html"]


def test_an_answer_heeds_takedowns_as_its_chronicle_does(misled):
    assert "Zanthrax" in str(chronicle.find(misled.root, "earthquakes", top=50).entries)
    edit(misled, "takedown", "Zanthrax")
    assert "Zanthrax" not in str(chronicle.find(misled.root, "earthquakes", top=50).entries)
    found = chronicle.find(misled.root, "earthquakes", top=2, save="quakes")
    assert len(found.entries) == 2
    assert [e.text for e in found.entries] == [e["text"] for e in misled.published("quakes")["entries"]]


def test_a_hide_reads_no_edition_that_was_published_long_before_its_news(misled):
    with misled.open() as workspace:
        heeded = misled.done(editions.ON_SITE)[NAME]
        edit(misled, "hide", "Zanthrax")
        volume, read = stage.volumes(workspace, NAME)[2021], []
        stamps = {**volume.editions, 1: volume.editions[1]._replace(updated="2020-06-01T00:00:00+00:00")}
        spied = replace(volume, editions=stamps, read=lambda n: read.append(n) or volume.read(n))
        years = stage._marked_stale(workspace, NAME, {2021: spied}, stage._withheld(workspace, NAME), heeded)
    assert (years[2021].stale_from, read) == (2, [2])


def test_forget_takes_an_editors_line_from_the_store_too(world):
    entry = chronicle.edition(world.root, NAME).entries[0]
    edit(world, "reword", entry.id, "A libellous line.")
    edit(world, "pin", edit(world, "add", entry.date, "Another libellous line.").item.entry.id)
    with world.open() as workspace:
        for number in (1, 2):
            forget.delete(workspace, forget.of_edit(workspace, NAME, number), "Ed", "Libel")
        purge(workspace)
    assert traces(world, "libellous") == []
    assert entry.text in [each["text"] for each in world.published(NAME)["entries"]]
    with pytest.raises(InputError, match="forgotten"):
        edit(world, "reword", entry.id, "A libellous line.")


class Desk:
    """Acts at random, and keeps its own account of what may not be public."""

    def __init__(self, world, seed):
        self.world, self.random, self.days = world, random.Random(seed), iter(NIGHTS)
        self.typed, self.rolled_back, self.addresses = [], set(), set()

    def entry(self, name):
        return self.random.choice(self.world.published(name)["entries"])["id"]

    def line(self):
        self.typed.append(f"Line {len(self.typed)} of an editor.")
        return self.typed[-1]

    def lines(self, name):
        return {each["text"] for each in self.world.published(name)["entries"]} - {REMOVED}

    def act(self, action):
        name = self.random.choice([NAME, TWIN])
        if action == "night":
            day = next(self.days)
            links = [f"https://user:{SECRET}@news.example/{day}/", f"?access_token={SECRET}"]
            loud = [each for each in FALSE if each.date == day]  # So that some such link is cited.
            own = [replace(each, url=str(n).join(links)) for n, each in enumerate([*news([day]), *loud])]
            self.world.deliver(day, own)
            chronicle.update(self.world.root, day)
        elif action in ("rollback", "release"):
            own = {path: text for path, text in site(self.world).items() if f"{name}/2021/editions" in path}
            earlier = "".join(own[f"{name}/2021/editions/{n}.json"] for n in range(1, len(own) // 2))
            new = {(name, line) for line in self.lines(name) if line not in earlier}
            with self.world.open() as workspace, suppress(WorkspaceError):
                (rollback if action == "rollback" else release)(workspace, name, None)
                others = {each for each in self.rolled_back if each[0] != name}
                self.rolled_back = self.rolled_back | new if action == "rollback" else others
        else:
            arguments = {
                "reword": lambda: (self.entry(name), self.line()),
                "add": lambda: (BUILT.last, self.line()),
                "merge": lambda: (self.entry(name), self.entry(name)),
                "undo": tuple,
            }.get(action, lambda: (self.entry(name),))()
            with suppress(InputError):
                edit(self.world, action, *arguments, name=name)

    def withdrawn(self):
        """Pairs of the folder that must not have a text, and that text."""
        found, standing = {("", SECRET)}, {}
        with self.world.open() as workspace:
            logs = {name: in_force(Editor(workspace, name).log()) for name in (NAME, TWIN)}
        for name, log in logs.items():
            for each in log:
                entry = each.item.entry
                if each.text:
                    standing[name, entry.id] = each.text
                if each.action in ("hide", "takedown"):
                    found.add((name if each.action == "hide" else "", entry.text))
                    standing.pop((name, entry.id), None)
        return found | self.rolled_back | {("", line) for line in set(self.typed) - set(standing.values())}

    def verify(self):
        files, withdrawn = site(self.world), self.withdrawn()
        assert [
            (path, text)
            for folder, text in withdrawn
            for path, content in files.items()
            if path.startswith(folder) and text in content
        ] == []
        assert files.keys() >= self.addresses
        self.addresses = set(files)


@pytest.fixture(scope="module")
def twinned(built, tmp_path_factory):
    world = built.copy(tmp_path_factory.mktemp("twinned") / "copy").only(NAME)
    add_twin(world)
    world.build()
    return world


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))])
def test_no_sequence_of_acts_leaves_withdrawn_text_or_a_secret_on_the_site(twinned, tmp_path, seed):
    desk = Desk(twinned.copy(tmp_path / "copy"), seed)
    actions = ["reword", "hide", "undo"] * 4 + ["add", "takedown", "rollback", "release", "night"] * 2
    for action in desk.random.sample([*actions, "pin", "merge"], len(actions) + 2):
        desk.act(action)
        desk.verify()
    assert saying(desk.world, "https://news.example/2021-03-0")
