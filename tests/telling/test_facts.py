from datetime import timedelta

import pytest

from chronicle.core.records import Place
from chronicle.core.text.places import position
from chronicle.method.telling.facts import facts, first_reported, follow_up
from chronicle.method.telling.options import StoryLines
from tests.reader.scripted import DAY, Scripted, heard
from tests.telling.reports import report, vocabulary_of

SINKS = "Ferry sinks, killing [46|dead]"


def figures(*headlines):
    return {kind: each.value for kind, each in facts(heard(*headlines)).figures.items()}


def places(*headlines):
    return [f"{each.name} {each.country}" for each in facts(heard(*headlines)).places]


@pytest.mark.parametrize(
    ("later", "dead"),
    [
        (["Ferry toll rises to [93|dead]"], 93),
        (["Ferry toll rises to [93|dead]", "Officials lower ferry toll to [62|dead]"], 62),
        (["Ferry toll revised from 46 to [40|dead]"], 40),
        (["More than [40|dead] died on ferry"], 46),
        (["Ferry toll rises to [93|dead]", "Mourning for the [46|dead] dead of the ferry"], 93),
        (["Toll at [50|dead]", ("Toll at [61|dead]", 1), ("Funerals for [50|dead]", 3)], 61),
        (["Toll at [93|dead]", "93 days of mourning for [46|dead] dead"], 93),
        (["Toll at [93|dead]", "Toll revised down to [46|dead]"], 46),
        (["Ferry killed [three|dead]"], 46),
        ([("Ferry sinks, killing [51|dead]", 0)], 46),
        ([("Bus crash kills [200|dead]", 1, "other")], 46),
        ([("Ferries have killed [900|dead] this year", 1, "aside")], 46),
        ([("Ferry, floods, [70|dead] dead: your briefing", 1, "same", "briefing")], 46),
        ([("LIVE: Ferry toll at [70|dead]", 1)], 46),
        ([("[12|dead] die on ferry", -1)], 46),
        (["[Hundreds|dead] died on ferry"], None),
        ([("Toll reaches [300|dead]", 2, "doubtful")], None),
    ],
)
def test_the_toll_is_the_latest_of_this_happening_or_none(later, dead):
    assert figures(SINKS, *later).get("dead") == dead


def test_a_figure_has_its_quote_its_article_and_its_course():
    figure = facts(heard(SINKS, "Ferry toll rises to [93|dead]")).figures["dead"]
    assert [(e.value, (e.as_of - DAY).days, e.quote, e.article.id) for e in figure.course] == [
        (46, 0, "Ferry sinks, killing 46", "0"),
        (93, 1, "Ferry toll rises to 93", "1"),
    ]


def test_a_toll_of_another_happening_is_never_the_entrys():
    assert figures("Poet wins prize", ("Blast kills [51|dead] in poet's city", 1, "other")) == {}


@pytest.mark.parametrize(
    ("headline", "found"),
    [
        ("Raid kills [three|dead] guards and [five|dead] villagers", {"dead": 8}),
        ("Raid kills [three|dead] guards and [five|dead|0.5] villagers", {}),
        ("Raid kills [three|dead] guards and [several|dead] villagers", {}),
        ("Raid kills [three|dead] guards and five villagers", {}),
        ("[Three|dead] guards and a cook die in raid", {}),
        ("Raid leaves [three|dead] guards dead and [five|injured] hurt", {"dead": 3, "injured": 5}),
        ("Raid kills over [50|dead] – the count is [51|dead]", {}),
        ("[Three|dead] bombers kill at least [20|dead]", {}),
        ("Raid left [18|dead] dead, but the toll of all raids passed [50|dead]", {}),
        ("Raid kills [two|dead] guards, [two|dead] cooks and [five|dead] guests", {"dead": 9}),
        ("Raid kills [nine|dead|0.6]", {}),
        ("[Dozens|dead] die in raid", {}),
    ],
)
def test_groups_are_added_and_what_is_in_doubt_is_left_out(headline, found):
    assert figures(headline) == found


def test_early_counts_go_when_the_toll_has_left_them_behind():
    first = "Quake kills [90|dead], [300|injured] hurt, [40|missing] missing"
    assert figures(first, "Toll at [120|dead]") == {"dead": 120, "injured": 300}
    assert figures(first, "Toll at [5,100|dead]") == {"dead": 5100}


def test_the_missing_are_found():
    assert figures("[20|missing] missing", "[Two|missing] still missing") == {"missing": 2}
    assert figures("[20|missing] missing", "All [20|dead] are dead") == {"dead": 20}


def test_an_aftershock_does_not_change_the_magnitude():
    titles = ["Magnitude [7.1|magnitude] quake hits", ("Magnitude [4.7|magnitude] quake follows", 1, "turn")]
    assert figures(*titles) == {"magnitude": 7.1}


def test_one_sides_claim_names_the_side():
    assert facts(heard("[Rebels|by] say they killed [60|dead]")).figures["dead"].claimed_by == "Rebels"


def test_a_sum_says_what_it_is_and_in_which_currency_or_is_left_out():
    money = facts(heard("Bank to pay [€2bn|money] [Fine|of]")).figures["money"]
    assert (money.value, money.currency, money.of) == (2 * 10**9, "EUR", "fine")
    assert figures("Bank and the [€2bn|money] question") == {}
    assert figures("Floods do [$2bn|money] of [damage|of] in [Australia|scene]") == {}
    assert figures("Bank fails", "Its rival is [fined|of] [$2bn|money]") == {}


@pytest.mark.parametrize(
    ("headlines", "names"),
    [
        (["Quake in [Arequipa|scene], [Peru|scene]"], ["Arequipa PE", "Peru PE"]),
        (["U.S. missiles hit [Pakistan|scene]'s north"], ["Pakistan PK"]),
        (["Fire in [Lodz|scene]"], ["Łódź PL"]),
        (["[Chinese|scene] mine floods"], ["China CN"]),
        (["Fire in [Bangalore|scene]"], ["Bengaluru IN"]),
        (["Vote in [Cote d’Ivoire|scene]"], ["Ivory Coast CI"]),
        (["Quake in [Taiwan|scene]"], ["Taiwan TW"]),
        (["Strike in [Gaza|scene|PS]"], ["Gaza PS"]),
        (["Attack in [Westminster|scene|GB]"], ["City of Westminster GB"]),
        (["Bomb in [Manchester|scene|GB]"], ["Manchester GB"]),
        (["Vote in [Manchester|scene|US], N.H."], ["Manchester US"]),
        (["Bomb in [St. Petersburg|scene|RU]"], ["Saint Petersburg RU"]),
        (["Storm in [St. Petersburg|scene], [Florida|scene]"], ["St. Petersburg US", "Florida US"]),
        (["Fire in [Birmingham|scene|GB], Ala."], ["Birmingham US"]),
        (["Fire in [Tinyville|scene], Ala."], ["Alabama US"]),
        (["Fire in [Dublin|scene], [Maine|scene]"], ["Maine US"]),
        (["Fire in [Newtown|scene], Conn."], ["Connecticut US"]),
        (["Fire in [Seattle|scene], [Washington|scene]"], ["Seattle US", "Washington US"]),
        (["Blast in western [Kabul|scene]"], ["Kabul AF"]),
        (["Floods in [Georgia|scene|GE]"], ["Georgia GE"]),
        (["Floods in [Georgia|scene|US]"], ["Georgia US"]),
        (["Floods in [Georgia|scene]"], []),
        (["Jet from [Tehran|scene|IR|0.7] crashes"], ["Iran IR"]),
        (["Spain beat Netherlands"], []),
        (["Spain beat Netherlands", "Spain win final in [Johannesburg|scene]"], ["Johannesburg ZA"]),
        (["Spain win", ("Fans cheer in [Madrid|scene]", 1, "turn")], []),
        (["Strikes hit [Kyiv|scene] and [Lviv|scene]"], ["Ukraine UA"]),
        (["Storm hits", "Storm hits [Cuba|scene]", "Storm hits [Haiti|scene]"], []),
    ],
)
def test_a_name_becomes_the_place_that_its_context_makes_likely_or_none(headlines, names):
    assert places(*headlines) == names


def test_a_place_has_its_quote():
    [place] = facts(heard("Ferry sinks", "Ferry sank off [Lima|scene|PE]")).places
    assert (place.quote, place.article.id, place.lat) == ("Ferry sank off Lima", "1", -12.04)


@pytest.mark.parametrize(
    ("place", "lat", "lon"),
    [
        (Place("Guam", "US"), 13, 145),
        (Place("Guam", "GU"), 13, 145),
        (Place("Scotland", "GB"), 57, -4),
        (Place("Sichuan", "CN"), 30, 103),
        (Place("Darfur", "SD"), 14, 24),
        (Place("Georgia", "US"), 32, -83),
        (Place("Georgia", "GE"), 42, 44),
    ],
)
def test_a_region_has_its_own_point(place, lat, lon):
    assert position(place)[:2] == pytest.approx((lat, lon), abs=1.5)


def test_the_day_is_the_one_that_a_report_names():
    day = facts(heard("Ferry sinks", "The ferry sank on [Tuesday|day]")).day
    assert (day.value, day.quote) == (DAY - timedelta(1), "The ferry sank on Tuesday")
    assert facts(heard("Ferry sinks", ("Captain held on [Monday|day]", 1, "turn"))).day is None


def test_without_one_it_is_that_of_the_first_report_and_not_of_a_preview():
    earlier = [("King is crowned today", -1), ("King to be crowned", -2, "same", "preview")]
    assert first_reported(heard("King crowned", *earlier)) == DAY - timedelta(1)


def test_a_happening_is_no_later_than_the_eve_on_which_it_was_spoken_of():
    assert first_reported(heard("Ferry has sunk, officials said on Tuesday")) == DAY - timedelta(1)


def sequel(*headlines):
    reader = Scripted()
    reports = [report(reader.learn(written, *more), days=days) for written, days, *more in headlines]
    options = StoryLines([reports], vocabulary_of(reports))
    return next(
        follow_up([(reports[0].lines[0].written, reports[0].article.date)], [reports], options, reader)
    )


def test_developments_and_citations_are_of_this_story_alone():
    found = sequel(
        ("Mine blast kills [12|dead] in Peru", 0),
        ("Peru mine blast leaves [12|dead] dead", 1),
        ("Why Peru has so many a mine blast", 2, "aside"),
        ("Manager arrested over Peru mine blast", 3, "turn"),
        ("Peru mine blast toll rises to [66|dead]", 5),
        ("New mine blast kills [9|dead] in Peru", 60, "other"),
    )
    first = found.cited[0].date
    assert [(each.date - first).days for each in found.developments] == [0, 3, 5]
    assert [(each.date - first).days for each in found.cited] == [0, 1, 3, 5, 2]


def test_a_development_is_never_a_shortened_line():
    found = sequel(
        ("Mine blast kills miners in Peru", 0),
        ("Manager arrested over Peru mine blast; unions walk out", 3, "turn"),
    )
    assert found.developments[1].text == "Manager arrested over Peru mine blast; unions walk out"
