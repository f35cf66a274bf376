"""Chronicles that are kept by months or fiscal years, and days across years."""

import json
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

import chronicle
from chronicle.core.errors import WorkspaceError
from chronicle.pipeline.table import BY_NAME
from tests.pipeline.test_forget import FALSE, WORD, take_down, traces
from tests.pipeline.world import BUILT, MONDAY, NIGHTS, PAST, news


def of_period(world, label):
    return json.loads((world.root / f"site/disasters/{label}/chronicle.json").read_text("utf-8"))


def test_each_month_gets_its_share_and_its_page_and_the_years_address_stays(world):
    world.only("disasters")
    world.configure(chronicles={"disasters": {"period": "month", "top": 2}})
    world.build()

    year = world.published("disasters")["entries"]
    assert Counter(each["date"][:7] for each in year) == {"2021-01": 2, "2021-02": 2}
    february = of_period(world, "2021-02")["entries"]
    assert [each["id"] for each in february] == [each["id"] for each in year[2:]]
    assert sorted(each["rank"] for each in february) == [1, 2]
    folder = world.root / "site/disasters"
    assert '"../2021-02/index.html"' in (folder / "2021/index.html").read_text("utf-8")
    assert f'"../2021/events/{february[0]["id"]}.html"' in (folder / "2021-02/index.html").read_text("utf-8")


def test_a_fiscal_year_and_any_days_span_two_editions(world):
    world.only("disasters")
    world.configure(chronicles={"disasters": {"first_month": 10, "top": 24}})
    chronicle.backfill(world.root, PAST.first, BUILT.last)

    entries = of_period(world, "FY2021")["entries"]
    assert Counter(each["date"][:4] for each in entries) == {"2020": 7, "2021": 4}
    days = chronicle.edition(world.root, "disasters", first=date(2020, 11, 1), last=date(2021, 1, 31))
    assert [each.id for each in days.entries] == [
        e["id"] for e in entries if "2020-11" < e["date"] < "2021-02"
    ]
    assert sorted(each.rank for each in days.entries) == list(range(1, len(days.entries) + 1))
    with pytest.raises(WorkspaceError, match="none of those days"):
        chronicle.edition(world.root, "disasters", last=date(2019, 1, 1))


def test_a_takedown_reaches_the_pages_of_a_former_calendar(world):
    world.only("disasters")
    world.configure(chronicles={"disasters": {"period": "month"}})
    world.deliver("rumours", FALSE)
    world.night(MONDAY)
    assert "Zanthrax" in str(of_period(world, "2021-03"))
    world.configure(chronicles={})

    take_down(world, *(each.id for each in FALSE))

    assert not traces(world, WORD)


def test_a_backfill_of_one_chronicle_gives_no_other_a_day(world):
    november = date(2020, 11, 1)
    chronicle.backfill(world.root, november, PAST.last)
    chronicle.backfill(world.root, PAST.first, november, chronicles="sports")
    world.deliver("march", news(NIGHTS))
    chronicle.backfill(world.root, NIGHTS.first, NIGHTS.last, chronicles="sports")
    world.build()

    def days(name):
        whole = chronicle.edition(world.root, name, first=date(2000, 1, 1)).period
        return whole.first, whole.last

    assert (days("sports"), days("disasters")) == ((PAST.first, NIGHTS.last), (november, BUILT.last))


def test_a_closed_year_counts_the_news_that_it_leaves_out(world, monkeypatch, caplog):
    chronicle.backfill(world.root, PAST.first, PAST.last, chronicles="disasters")
    monkeypatch.setitem(vars(BY_NAME["rank"]), "version", BY_NAME["rank"].version + 1)
    world.deliver("late", [replace(each, date=date(2020, 12, 20)) for each in FALSE])
    world.night(MONDAY)
    count = f"without the {len(FALSE)} articles that came later"
    assert count in caplog.text
    assert count in str(world.status().chronicles[0].problems)
