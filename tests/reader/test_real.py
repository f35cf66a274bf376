"""The reader that ships, with its base from the hub. None of these lines was trained on."""

from datetime import date

import pytest

import chronicle
from chronicle.method.reader import Pair
from chronicle.method.reader.network import network
from fitting.reader.labels import FOLDER

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("real_reader")]
FRIDAY = date(2023, 6, 16)
TOLLS = {
    "A landslide buried a hamlet in Colombia, killing at least 17 people.": 17,
    "Nobody died when the roof of a school fell in, though nine pupils were hurt.": None,
    "A shed fire killed 700 sheep on a farm in Wales.": None,
    "Coast guards saved 120 lives when a trawler capsized.": None,
    "A roadside bomb killed three policemen and five villagers in Niger.": 8,
    "Two teachers were among 14 people who died when a bus overturned.": 14,
    "Officials lowered the death toll from the market fire from 61 to 48.": 48,
    "A judge sentenced four smugglers to death.": None,
    "The storm killed eight people, making it the worst since 230 died in 1998.": 8,
    "Rescuers fear that up to 400 people could have died.": None,
    "Flood toll in Nepal climbs to 1 , 250": 1250,
    "W wypadku autobusu w Chorwacji zginęło 12 osób.": 12,
}
SCENES = {
    "Bayern Munich beat Chelsea in Porto to lift the cup.": "PT",
    "Kenya beat Fiji 21-14 to reach the final.": None,
    "Six German hikers died in an avalanche in Austria.": "AT",
    "Coach Paris Jackson resigned after a run of defeats.": None,
    "A gunman wounded four people in Athens, Ga., on Monday.": "US",
    "A knife attack in Westminster left a police officer dead, Scotland Yard said.": "GB",
    "Shelling killed 12 people in Gaza.": "PS",
    "KIGALI, Rwanda (Wire) — A mine collapsed on Thursday, killing nine workers.": "RW",
}
DAYS = {
    "A train derailed on Wednesday, officials said on Friday.": date(2023, 6, 14),
    "Parliament will vote on the bill next Monday.": FRIDAY,
}


@pytest.mark.parametrize(("text", "dead"), TOLLS.items())
def test_the_toll_is_of_people_who_died_in_this_happening(text, dead):
    figure = chronicle.read(FRIDAY, text=text).facts.figures.get("dead")
    assert (figure and figure.value) == dead


@pytest.mark.parametrize(("text", "country"), SCENES.items())
def test_the_scene_is_where_it_took_place(text, country):
    assert next((each.country for each in chronicle.read(FRIDAY, text=text).facts.places), None) == country


@pytest.mark.parametrize(("text", "day"), DAYS.items())
def test_the_day_is_the_happenings(text, day):
    assert chronicle.read(FRIDAY, text=text).day == day


def test_a_day_to_come_is_never_taken_for_the_last_such_day():
    """The news may be the fire or the closure, so the reader may name Thursday or nothing."""
    text = "The airport will stay shut until Tuesday after a fire broke out on Thursday."
    assert chronicle.read(FRIDAY, text=text).day in (date(2023, 6, 15), FRIDAY)


def test_a_claim_and_a_sum_say_what_they_are():
    claim = chronicle.read(FRIDAY, "Taliban say they killed 35 soldiers in ambush").facts.figures["dead"]
    money = chronicle.read(FRIDAY, "Carmaker to pay €870 million fine over emissions").facts.figures["money"]
    assert (claim.claimed_by, money.value, money.currency, money.of) == (
        "Taliban",
        870 * 10**6,
        "EUR",
        "fine",
    )


def test_it_tells_a_happening_from_its_turns_and_from_others():
    others = {
        "same": ("Death toll from Bangladesh ferry sinking rises to 64", 2),
        "turn": ("Police arrest owner of sunken Bangladesh ferry", 4),
        "other": ("Factory fire kills 20 in Bangladesh", 9),
    }
    found = network().relate(
        [Pair("Ferry sinks in Bangladesh, killing 31", *each) for each in others.values()]
    )
    assert [each._fields[each.index(max(each))] for each in found] == list(others)


def test_no_line_of_these_tests_is_a_label():
    written = (FOLDER / "lines/written.tsv").read_text(encoding="utf-8")
    assert not [text for text in (*TOLLS, *SCENES, *DAYS) if text in written]


def test_a_fetched_folder_reads_the_same_without_the_hub(tmp_path, monkeypatch):
    lines = [*TOLLS, *SCENES, *DAYS]
    together = network().read(lines)
    chronicle.reader_fetch(tmp_path)
    monkeypatch.setenv("CHRONICLE_READER", str(tmp_path))
    assert [each for line in lines for each in network().read([line])] == together
