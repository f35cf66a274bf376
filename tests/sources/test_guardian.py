"""Against a loopback server that answers as the Open Platform's search is documented to."""

import json
from datetime import date, timedelta
from math import ceil
from urllib.parse import parse_qsl, urlsplit

import pytest

from chronicle.core.records import Period
from chronicle.inputs.news import guardian

KEY = "my-key"
FORTNIGHT = Period(date(2020, 1, 1), date(2020, 1, 14))


class Platform:
    """Two articles a day, one in each section."""

    def __init__(self):
        self.allowance, self.queries = 100, []

    def __call__(self, request):
        query = dict(parse_qsl(urlsplit(request.path).query))
        if query.get("api-key") != KEY:
            return 401, {}, '{"message": "Unauthorized"}'
        if len(self.queries) >= self.allowance:
            return 429, {}, '{"message": "API rate limit exceeded"}'
        self.queries.append(query)
        days = Period(date.fromisoformat(query["from-date"]), date.fromisoformat(query["to-date"]))
        found = [
            self.article(day, section)
            for day in days
            for section in query.get("section", "world|sport").split("|")
        ]
        page, size = int(query["page"]), int(query["page-size"])
        if page > (pages := ceil(len(found) / size)):
            return 400, {}, '{"response": {"status": "error"}}'
        response = {"status": "ok", "total": len(found), "currentPage": page, "pages": pages}
        return json.dumps({"response": response | {"results": found[(page - 1) * size : page * size]}})

    def article(self, day, section):
        return {
            "id": f"{section}/{day}",
            "webPublicationDate": f"{day}T23:00:00Z",
            "webTitle": f"The {section} on {day}",
            "webUrl": f"https://www.theguardian.com/{section}/{day}",
            "fields": {"body": "<p>One.</p> <p>Two.</p>"},
        }


@pytest.fixture
def platform(site, desk, monkeypatch):
    monkeypatch.setenv(guardian.KEY_VARIABLE, KEY)
    monkeypatch.setattr(guardian, "PAGE_SIZE", 5)
    desk.configure(guardian={"url": site.url("")})
    site.routes["/search"] = Platform()
    return site.routes["/search"]


def test_a_period_is_fetched_page_by_page_at_a_pace_and_only_once(desk, platform, pauses):
    assert desk.collect(FORTNIGHT)[0].added == 28
    assert [query["page"] for query in platform.queries] == ["1", "2", "3"] * 2
    assert len(pauses) == 5
    first = desk.articles()[0]
    assert (first.date, first.text, first.source) == (FORTNIGHT.first, "One.\nTwo.", "theguardian.com")
    desk.collect(FORTNIGHT)
    assert len(platform.queries) == 6


def test_a_spent_allowance_stops_the_fetch_and_a_later_run_carries_on(desk, platform):
    platform.allowance = 4
    [stopped] = desk.collect(FORTNIGHT)
    assert (stopped.added, "allowance" in stopped.error) == (19, True)
    platform.allowance, desk.now = 100, desk.now + timedelta(1)
    assert desk.collect(FORTNIGHT)[0].added == 9
    assert {query["from-date"] for query in platform.queries[4:]} == {"2020-01-08"}


def test_unasked_it_fetches_the_last_days_and_the_references_and_today_stays_open(desk, platform):
    (desk.root / "references" / "a.csv").write_text("date,text\n2020-01-01,A.\n2020-01-02,B.\n")
    desk.collect()
    desk.collect()
    assert [(query["from-date"], query["to-date"]) for query in platform.queries] == [
        ("2021-03-15", "2021-03-16"),
        ("2020-01-01", "2020-01-02"),
        ("2021-03-16", "2021-03-16"),
    ]


def test_a_day_in_another_zone_is_fetched_whole(desk, site, platform):
    desk.configure("Asia/Tokyo", guardian={"url": site.url(""), "sections": ["world"]})
    desk.collect(Period(FORTNIGHT.first, FORTNIGHT.first))
    assert [each.id for each in desk.articles() if each.date == FORTNIGHT.first] == ["world/2019-12-31"]


@pytest.mark.parametrize(("key", "cause"), [("", "needs a key"), ("wrong-key", "refused the key")])
def test_a_key_at_fault_is_named_but_never_shown(desk, platform, monkeypatch, caplog, key, cause):
    monkeypatch.setenv(guardian.KEY_VARIABLE, key)
    assert cause in desk.collect()[0].error
    assert "wrong-key" not in caplog.text
