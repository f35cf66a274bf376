"""The site in a real browser: from a folder, and served as the Airflow plugin serves it."""

from dataclasses import replace
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from threading import Thread

import pytest

from chronicle.core.records import Facts, Period
from chronicle.pipeline import site
from tests.browsing import assert_accessible, chromium, reading
from tests.publish.editions import (
    DAY,
    EARLIER,
    HISTORY,
    LIMA,
    MADE,
    MARKUP,
    PERU,
    TEXAS,
    edition,
    entry,
    facts,
    publish,
    saying,
    told_in,
)

pytestmark = pytest.mark.services

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:",
    "X-Content-Type-Options": "nosniff",
}
LINES = {2: "A quake in Iran’s south", 3: "Floods in Tirana and other cities", 30: "Two quakes"}
FACTS = {2: facts(LIMA, 9, 1200), 3: facts(PERU, 15), 29: facts(TEXAS, 300)}
MANY = [
    entry(f"gale{n}", n, DAY + timedelta(5 * n), text=LINES.get(n, f"Gale {n}"), facts=FACTS.get(n, Facts()))
    for n in range(2, 31)
]
TIMELINE = replace(
    edition(*MANY), name="saga", provenance=replace(MADE, settings={"query.timeline": "gales"})
)
LATEST = edition(
    *saying(MARKUP, "javascript:alert(1)").entries, *MANY, replace(entry("x", 31), text="Séisme " + "w" * 90)
)
NEXT = Period(date(2011, 1, 1), date(2011, 1, 1))
PAGES = [
    "index.html",
    "years.html?view=table",
    "../index.html?q=gale",
    "../saga/index.html",
    "2010/events/gale2.html",
    "2010/editions/2.html",
    "2010/events/quake.html",
    "2010/events/shock.html",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = publish(tmp_path_factory.mktemp("site"), [TIMELINE]).parent
    return publish(folder, [EARLIER], [*HISTORY, LATEST]).parent


@pytest.fixture(scope="module")
def served(folder):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path[1:].partition("?")[0]
            content = site.read(folder, name)
            self.send_response(404 if content is None else 200)
            for header in (HEADERS | {"Content-Type": guess_type(name)[0]}).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content or b"")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def shown(tab):
    return tab.locator(".entry:visible").count()


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (340, "dark")])
def test_every_kind_of_page_is_accessible_and_fits(browser, served, width, scheme):
    with reading(browser, served, viewport={"width": width, "height": 800}, color_scheme=scheme) as tab:
        for name in ("../index.html", *PAGES):
            tab.goto(f"{served}/disaster/{name}")
            assert_accessible(tab)


def test_search_and_the_choice_of_how_many_work_by_keyboard_under_the_plugins_policy(browser, served):
    with reading(browser, served) as tab:
        tab.goto(f"{served}/disaster/index.html")
        assert shown(tab) == 31
        tab.get_by_label("All", exact=True).press("ArrowLeft")
        assert shown(tab) == 25
        tab.keyboard.press("Tab")
        tab.keyboard.type("QUAKES")
        assert (shown(tab), tab.get_by_role("status").inner_text()) == (1, "Found 1 of 25.")
        tab.keyboard.press("Enter")
        tab.reload()
        assert shown(tab) == 1
        tab.get_by_role("searchbox").fill("")
        assert shown(tab) == 25
        tab.get_by_role("searchbox").fill("<script>alert(")
        tab.locator(".entry:visible a").press("Enter")
        tab.wait_for_url("**/events/quake.html")
        assert tab.locator("h1").inner_text() == MARKUP


@pytest.mark.parametrize(
    ("words", "ranks"),
    [
        ("quakes", [2, 30]),
        ("iran's", [2]),
        ("iran", [2]),
        ("city flood", [3]),
        ("SEISME", [31]),
        ("texas", [29]),
    ],
)
def test_a_search_matches_words_from_their_start_in_any_of_their_forms(browser, served, words, ranks):
    with reading(browser, served) as tab:
        tab.goto(f"{served}/disaster/index.html")
        tab.get_by_role("searchbox").fill(words)
        assert tab.locator(".entry:visible .rank").all_inner_texts() == [f"No. {rank}" for rank in ranks]


SCRIPTS = [
    ("zh", "土耳其南部发生7.8级地震，NATO派出救援队",
     ["地震", "土耳其地震", "nato", "7.8级"], ["地铁", "震地"]),
    ("ja", "トルコでバスが転落し、12人が死亡", ["バス", "ﾊﾞｽ", "トルコ転落", "１２人"], ["パス", "ハス"]),
    ("th", "น้ำท่วมหนักที่เชียงใหม่ ข้าวเสียหาย", ["น้ำท่วม", "น้ำท่วมเชียงใหม่", "ข้าว"], ["ข่าว"]),
    ("ru", "Наводнение в Орле: ещё трое погибших", ["НАВОДНЕН", "еще орле"], ["воднение"]),
    ("el", "Σεισμός στη Λέσβο", ["ΣΕΙΣΜΟΣ", "σεισμος", "ΣΕΙΣ", "λεσβο"], []),
    ("pl", "Pożar w Łodzi: zginął strażak", ["pozar lodzi", "ZGINAL", "Łodzi"], []),
    ("de", "Großbrand in München", ["grossbrand", "munchen", "Muenchen", "MÜNCHEN"], []),
    ("ar", "BBC: زِلْزَالٌ يضرب أفغانستان والمدينة تعلن ٤٥ قتيلاً",
     ["زلزال", "الزلزال", "افغانستان", "مدينه", "45"], []),
    ("hi", "दिल्ली में बाढ़ से कुल पाँच लोगों की मौत", ["दिल्ली", "बाढ", "पांच", "कुल"], ["कल", "मात"]),
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "found"), [("disaster/index.html", ".entry"), ("index.html", ".results li")]
)
def test_the_search_works_in_each_script(browser, tmp_path, name, found):
    def languages(words):
        tab.get_by_role("searchbox").fill(words)
        return tab.locator(f"{found}:visible [lang]").evaluate_all("all => all.map(each => each.lang)")

    publish(tmp_path, [edition(*(told_in(*each[:2], rank) for rank, each in enumerate(SCRIPTS, 1)))])
    wanted = {words: [language] for language, _, hits, _ in SCRIPTS for words in hits}
    wanted |= {words: [] for *_, misses in SCRIPTS for words in misses}
    with reading(browser, tmp_path.as_uri()) as tab:
        tab.goto(f"{tmp_path.as_uri()}/{name}?q=lima")
        tab.locator(f"{found} [lang=ar][dir=rtl]").wait_for()
        assert {words: languages(words) for words in wanted} == wanted


def test_the_box_the_list_and_the_address_agree_and_no_month_leads_nowhere(browser, served):
    def state():
        return tab.get_by_role("searchbox").input_value(), shown(tab), "q=quakes" in tab.url

    with reading(browser, served) as tab:
        tab.goto(f"{served}/disaster/2010/index.html")
        tab.get_by_role("searchbox").fill("quakes")
        assert tab.locator(".months a:visible").all_inner_texts() == ["Jan", "Jun"]
        tab.get_by_role("link", name="Jun", exact=True).click()
        tab.get_by_role("searchbox").fill("flood")
        tab.go_back()
        assert state() == ("quakes", 2, True)
        tab.get_by_role("link", name="Two quakes").last.click()
        tab.go_back()
        assert state() == ("quakes", 2, True)


def test_filters_narrow_the_map_and_the_sorted_table_and_stay_on_their_year(browser, tmp_path):
    home = publish(tmp_path, [LATEST]).as_uri()
    with reading(browser, tmp_path.as_uri(), viewport={"width": 390, "height": 800}) as tab:
        tab.goto(f"{home}/index.html")
        for target in tab.locator(".controls :is(input, select)").all():
            assert min(target.bounding_box()[side] for side in ("width", "height")) >= 44
        tab.get_by_label("Toll").select_option("10")
        assert (shown(tab), tab.locator(".pin:visible").count()) == (3, 3)
        tab.get_by_label("Table", exact=True).check()
        tab.get_by_role("button", name="Dead").press("Enter")
        dead = tab.locator("tr:visible td:nth-child(4)")
        assert dead.all_inner_texts() == ["1,200", "300", "15"]
        tab.get_by_label("Region").select_option("South America")
        saved = tab.url
        publish(tmp_path, [LATEST], [edition(entry("new", day=NEXT.first), period=NEXT)])
        tab.goto("about:blank")
        tab.goto(saved)
        tab.wait_for_url("**/2010/index.html?*")
        assert dead.all_inner_texts() == ["1,200", "15"]


def test_the_front_page_searches_every_year_from_a_folder(browser, folder):
    with reading(browser, folder.as_uri()) as tab:
        tab.goto(f"{folder.as_uri()}/index.html")
        tab.get_by_role("searchbox").fill("alert")
        tab.get_by_role("link", name=MARKUP).wait_for()
        tab.get_by_role("searchbox").fill("droughts")
        tab.get_by_role("link", name="A drought strikes.").click()
        assert tab.url.endswith("/disaster/2009/events/drought.html")


def test_it_reads_without_javascript_and_in_print(browser, folder):
    with reading(browser, folder.as_uri(), java_script_enabled=False, color_scheme="dark") as tab:
        tab.goto(f"{folder.as_uri()}/disaster/years.html")
        assert (shown(tab), tab.get_by_role("searchbox").count()) == (11, 0)
        assert (tab.locator(".pin:visible").count(), tab.locator(".world image").is_visible()) == (3, True)
        tab.get_by_label("All", exact=True).check()
        tab.emulate_media(media="print")
        assert (shown(tab), tab.locator(".controls").is_visible()) == (32, False)
        assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
