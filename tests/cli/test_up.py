"""`chronicle up`, with a real browser. The tests share one Airflow, and build on each other."""

import re
import signal
import socket
import sys
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from urllib.parse import urlencode

import httpx
import psutil
import pytest
import tomlkit

from chronicle.pipeline.workspace import Workspace
from chronicle.service.edit import Editor
from chronicle.store.progress import lease
from tests import small_workspace
from tests.browsing import assert_accessible
from tests.cli.airflow_ui import until, up
from tests.servers import free_ports
from tests.small_workspace import deliver, published
from tests.sources.press import rss, serving, story

MARKUP = "<img src=x onerror=alert(1)>"
HOME = "/chronicle/chronicle"
PAGES = ["chronicles", "runs", "trends", "report", "review", "entry", "site/index.html"]
LATE = date(2024, 2, 11)
services = pytest.mark.services


def test_a_port_in_use_gets_a_clear_message(cli, workspace):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("up", "-w", workspace, "--port", port)

    assert result == (1, "", f"Error: Port {port} is in use. Choose another with --port.\n")


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    workspace = small_workspace.copy(tmp_path_factory)
    for name in ("disasters", "politics"):
        (workspace / f"references/{name}.csv").unlink()
    (workspace / "inbox/odd.jsonl").write_text(
        f'{{"date": "2024-02-01", "title": "Odd", "source": "{MARKUP}"}}'
    )
    with serving() as site:
        site.routes["/live"] = rss([story(1)])
        settings = tomlkit.loads((workspace / "chronicle.toml").read_text())
        settings["news"]["feeds"] = [site.url("/live"), site.url("/dead")]
        (workspace / "chronicle.toml").write_text(tomlkit.dumps(settings))
        with up(Path(sys.executable).with_name("chronicle"), workspace) as airflow:
            yield airflow


def entries(airflow):
    """The largest first."""
    return sorted(published(airflow.workspace, "sports")["entries"], key=lambda each: -each["article_count"])


def edits(airflow):
    with Workspace(airflow.workspace) as workspace:
        return [each.action for each in Editor(workspace, "sports").log()]


def page_of(airflow, entry):
    return airflow.tab(f"{HOME}/entry?chronicle=sports&entry={entry['id']}")


def press(tab, name, times=1):
    """A double click sends the form twice, and the browser shows the second answer."""
    button = tab.get_by_role("button", name=name).first
    for _ in range(times - 1):
        button.evaluate("b => { fetch(location, {method: 'POST', body: new FormData(b.form, b)}) }")
    with tab.expect_navigation():
        button.click()
    return tab.locator("[role=status], [role=alert]").inner_text()


@services
def test_a_stranger_is_led_to_the_login_and_back(airflow):
    closed = [
        "/api/v2/dags",
        "/chronicle/",
        "/chronicle/static/style.css",
        *(f"{HOME}/{each}" for each in PAGES),
    ]
    with httpx.Client(base_url=airflow.url, trust_env=False, timeout=120) as stranger:
        assert {path: stranger.get(path).status_code for path in closed} == dict.fromkeys(closed, 401)
        assert stranger.post("/auth/token", json=airflow.login | {"password": "wrong"}).status_code == 401
    assert airflow.api.get(f"{HOME}/site/%2E%2E/chronicle.toml").status_code == 404
    with airflow.context.browser.new_page() as tab:
        assert tab.goto(f"{airflow.url}{HOME}/trends").status == 401
        tab.get_by_role("link", name="Log in").click()
        airflow.log_in(tab)
        tab.get_by_role("heading", name="Trends").wait_for(timeout=120_000)


@services
def test_a_refused_edit_leads_to_the_login_too(airflow):
    """`up` has one user, who has every right. Without its token, a form is refused in the same way."""
    with page_of(airflow, entries(airflow)[0]) as tab:
        tab.locator("input[name=token]").evaluate_all("fields => fields.forEach(each => each.value = 'x')")
        with tab.expect_navigation() as answer:
            tab.get_by_role("button", name="Hide").click()
        assert (answer.value.status, tab.inner_text("h1")) == (403, "This is not open to you")
        assert "/auth/login" in tab.get_by_role("link", name="Log in as someone else").get_attribute("href")
    assert edits(airflow) == []


@services
def test_a_stale_page_changes_nothing_and_the_second_editor_chooses(airflow):
    host, guest = entries(airflow)[:2]
    with ExitStack() as tabs:
        first, second, *stale = (
            tabs.enter_context(page_of(airflow, each)) for each in (host, host, guest, guest, guest)
        )
        for tab, text in ((first, "Mine."), (second, "No, mine.")):
            tab.get_by_label("Line", exact=True).fill(text)
            said = press(tab, "Reword")
        assert "It is now “Mine.”" in said
        assert press(second, "Reword").endswith("as “No, mine.”")
        second.get_by_role("link", name="No, mine.").first.click()
        second.get_by_label("Take in another entry").select_option(guest["id"])
        press(second, "Merge")
        stale[1].get_by_label("Line", exact=True).fill("Too late.")
        stale[2].get_by_label("Date", exact=True).fill("2024-01-02")
        for tab, name in zip(stale, ("Hide", "Reword", "Redate"), strict=True):
            assert "has changed since you opened the page" in press(tab, name)
        assert (entries(airflow)[0]["text"], edits(airflow)) == ("No, mine.", ["reword", "reword", "merge"])
        for _ in range(3):
            press(second, "Undo edit")


@services
def test_a_double_click_is_one_edit_and_displacing_an_entry_takes_a_confirmation(airflow):
    before, known = entries(airflow), len(edits(airflow))
    for name in ("Pin", "Hide", "Split"):
        with page_of(airflow, before[0]) as tab:
            tab.locator("input[type=checkbox]:enabled").last.check()
            assert press(tab, name, times=2).startswith("Edit ")
            press(tab, "Undo edit", times=2)
    with airflow.tab(f"{HOME}/review") as tab:
        for label, value in {"Date": "2024-01-20", "Line": "A final."}.items():
            tab.get_by_label(label, exact=True).fill(value)
        tab.get_by_label("Article to cite").fill(before[0]["articles"][0]["id"])
        assert "takes the place of" in press(tab, "Add")
        tab.get_by_label("Let it take").check()
        assert press(tab, "Add", times=2).startswith("Edit ")
        press(tab, "Undo edit")
    assert edits(airflow)[known:] == ["pin", "undo", "hide", "undo", "split", "undo", "add", "undo"]
    assert entries(airflow) == before


@services
def test_in_airflows_frame_the_pages_follow_its_theme_and_articles_open(airflow):
    with airflow.tab() as tab, serving() as news:
        tab.evaluate("localStorage.theme = 'dark'")
        tab.goto(f"{airflow.url}/plugin/chronicle")
        frame = tab.frame_locator("iframe")
        for link, heading in (("Review", "Review sports"), ("Read it on the site", "Sports 2024")):
            frame.get_by_role("link", name=link).click()
            title = frame.get_by_role("heading", name=re.compile(f"^{heading}"))
            assert title.evaluate("e => getComputedStyle(e).colorScheme") == "dark"
        tab.goto(f"{airflow.url}/plugin/chronicle")
        frame.get_by_role("link", name="Review").click()
        frame.get_by_role("link", name=entries(airflow)[0]["text"]).first.click()
        frame.get_by_role("button", name="Reword").wait_for()
        title = frame.get_by_role("link", name=entries(airflow)[0]["articles"][0]["title"]).first
        assert title.get_attribute("href").startswith("https://news.example/")
        news.routes["/a"] = (200, {"X-Frame-Options": "DENY", "Content-Type": "text/html"}, "The report")
        title.evaluate("(link, url) => link.href = url", news.url("/a"))
        with airflow.context.expect_page() as opened:
            title.click()
        with opened.value as article:
            article.get_by_text("The report").wait_for()


def assert_shows_the_feeds(page):
    live, dead = (page.get_by_role("row").filter(has_text=path).inner_text() for path in ("/live", "/dead"))
    assert re.search(r"\d\d:\d\d UTC\s*$", live)
    assert re.search(r"(?s)Never.*404", dead)


def report_of(airflow, run, task):
    return airflow.tab(airflow.get(run, f"/taskInstances/{task}/links")["extra_links"]["Report"])


@services
def test_the_first_night_has_no_news_and_the_overview_leads_to_the_cause(airflow):
    [night] = (run for run in airflow.runs() if run["dag_id"] == "chronicle_nightly")
    assert airflow.outcome(night) == "failed"
    with airflow.tab(f"{HOME}/chronicles") as tab:
        assert_accessible(tab)
        assert_shows_the_feeds(tab)
    with airflow.tab("/plugin/chronicle") as tab:
        frame = tab.frame_locator("iframe")
        notice = frame.locator(".notice.error")
        assert re.search(r"(?s)There is no news.*/dead.*404", notice.inner_text())
        notice.get_by_role("link").click()
        frame.get_by_role("heading", name="Steps").wait_for()
        assert_shows_the_feeds(frame)
        frame.get_by_role("link", name="Open it in Airflow").click()
        tab.wait_for_url("**/dags/chronicle_nightly/runs/*")
        tab.get_by_text(night["dag_run_id"]).first.wait_for()


@services
def test_the_hourly_dags_run_while_two_long_tasks_fill_the_slots(airflow):
    def fill_backfill(tab):
        for field, day in {"from": "2023-12-01", "to": "2023-12-31"}.items():
            tab.fill(f"input[name=element_{field}]", day)
        tab.fill("textarea[name=element_chronicles]", "sports\n")
        tab.locator("label:has(input[name=element_dry_run])").last.click()

    def waiting():
        return [
            airflow.logs(*each).count("Waiting for another")
            for each in (("nightly", "ingest"), ("backfill", "plan"))
        ]

    until(lambda: all(run["end_date"] for run in airflow.runs()))
    with Workspace(airflow.workspace) as workspace, lease(workspace.database, "ingest"):
        (airflow.workspace / "inbox/more.jsonl").write_text('{"date": "2024-02-01", "title": "More"}')
        night = airflow.trigger_by_form("nightly", lambda tab: tab.fill("input[name=element_day]", str(LATE)))
        dry_run = airflow.trigger_by_form("backfill", fill_backfill)
        until(lambda: all(waiting()))
        poll, watch = airflow.trigger("collect"), airflow.trigger("watch")
        assert [airflow.outcome(poll), airflow.outcome(watch)] == ["success", "success"]
        with report_of(airflow, poll, "poll_sources") as tab:
            assert (tab.inner_text("h1"), tab.locator(".badge").first.inner_text()) == ("Poll", "succeeded")
            assert_shows_the_feeds(tab)
        queued = airflow.trigger("nightly", day="2999-01-01")
        with report_of(airflow, queued, "choose_day") as tab:
            assert (tab.inner_text("h1"), tab.locator(".badge").first.inner_text()) == ("Night", "queued")
    assert [airflow.outcome(night), airflow.outcome(dry_run)] == ["failed", "success"]
    assert airflow.outcome(queued) == "failed"
    with airflow.tab(f"{HOME}/chronicles") as tab:
        assert "2999-01-01 is in the future" in tab.inner_text("main")


@services
def test_a_night_passes_once_its_news_is_added_and_a_backfill_gives_way_to_it(airflow):
    [night] = (run for run in airflow.runs() if run["conf"].get("day") == str(LATE))
    deliver(airflow.workspace, LATE)
    red = {"dag_run_id": night["dag_run_id"], "task_ids": ["check_articles"], "include_downstream": True}
    airflow.post("dags/chronicle_nightly/clearTaskInstances", red | {"dry_run": False, "only_failed": False})
    backfill = airflow.trigger("backfill", **{"from": "2023-12-01", "to": "2023-12-31"})

    assert [airflow.outcome(each) for each in (night, backfill)] == ["success", "success"]
    assert published(airflow.workspace, "sports")["as_of"] == str(LATE)
    assert "Giving way to the nightly run" in airflow.logs("backfill")
    assert "great_expectations" not in airflow.logs("nightly", "check_articles")
    with airflow.tab(f"{HOME}/site/sports/2023/index.html") as tab:
        assert "left out, since the reference has" in tab.inner_text("main")
    with airflow.tab(
        f"{HOME}/report?{urlencode({'run': 'chronicle_backfill/' + backfill['dag_run_id']})}"
    ) as tab:
        assert "sports 2023" in tab.locator("h3 a").all_inner_texts()
    for task in ("check_articles/links", "label/links?map_index=0", "chronicle.publish/links?map_index=0"):
        report = airflow.api.get(airflow.get(night, f"/taskInstances/{task}")["extra_links"]["Report"]).text
        assert ("sports 2024" in report, "sports 2023" in report) == (True, False)
    assert airflow.api.get("/api/v2/assets/events").json()["asset_events"][0]["name"] == "chronicle/sports"


@services
def test_the_pages_show_the_runs_as_airflow_has_them(airflow, tmp_path):
    runs = [run for run in airflow.runs() if run["dag_id"] not in ("chronicle_watch", "chronicle_collect")]
    with airflow.tab("/plugin/chronicle") as tab:
        frame = tab.frame_locator("iframe")

        def visit(link, shows):
            frame.get_by_role("link", name=link).first.click()
            frame.get_by_text(shows).first.wait_for()
            tab.screenshot(path=tmp_path / f"{len(list(tmp_path.iterdir()))}.png")

        visit("Runs", "Dry run 2023-12-01 to 2023-12-31")
        for run in runs:
            key = urlencode({"run": f"{run['dag_id']}/{run['dag_run_id']}"})
            state = frame.locator(f'tr:has([href$="{key}"]) .badge').inner_text()
            assert state == run["state"].replace("success", "succeeded")
        visit(re.compile(f"^Night .*{LATE}"), "log-likelihood per word")
        visit("Trends", "Days with news")
        assert (frame.get_by_role("cell", name=MARKUP).count(), frame.locator("svg").count()) == (1, 3)
        visit("Review", f"Changed with the news of {LATE}")
        visit("Chronicles", f"as of {LATE}")
        visit("sports", "to 11 February 2024")


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def sockets_of(process):
    try:
        return process.net_connections()
    except psutil.NoSuchProcess:  # The DAG processor's helpers come and go.
        return []


@services
def test_it_listens_on_loopback_alone_and_stops_whole(airflow, cli):
    assert not any(dag["is_paused"] for dag in airflow.api.get("/api/v2/dags").json()["dags"])
    children = psutil.Process(airflow.process.pid).children(recursive=True)
    sockets = [each for child in children for each in sockets_of(child)]
    assert {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN} == {
        ("127.0.0.1", airflow.port)
    }
    assert "already running" in cli("up", "-w", airflow.workspace, "--port", free_ports(1)[0]).err

    airflow.process.send_signal(signal.SIGTERM)
    assert airflow.process.wait() == 0
    assert [child for child in children if is_alive(child)] == []
