"""The editor's pages, on Airflow's own API server under the FAB auth manager."""

import json
import re
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from datetime import date

import httpx
import pytest

import chronicle
from chronicle.orchestration.home import AirflowHome
from tests import small_workspace
from tests.browsing import assert_accessible, chromium, reading
from tests.servers import HOST, answers, free_ports, running

pytestmark = pytest.mark.services

ROLES = {"editor": "User", "reader": "Viewer"}
REVIEW = "/chronicle/chronicle/review?chronicle=disasters"
ASK = "/chronicle/chronicle/ask"
FAB = "airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager"
MARKUP = '"><img src=x onerror=alert(1)>'
SCREENS = {"light": {"width": 1280, "height": 800}, "dark": {"width": 340, "height": 800}}
# Airflow takes longer to start than any of these commands to run.
IN_ONE_PROCESS = """
import json, sys
from airflow.__main__ import main
for sys.argv[1:] in json.loads(sys.argv[1]):
    main()
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return small_workspace.copy(tmp_path_factory)


def options(given):
    return [f"--{name}={value}" for name, value in given.items()]


@pytest.fixture(scope="module")
def url(workspace):
    home, [port] = AirflowHome(workspace), free_ports(1)
    url = f"http://{HOST}:{port}"
    environment = home.environment() | {"AIRFLOW__API__BASE_URL": url, "AIRFLOW__CORE__AUTH_MANAGER": FAB}
    users = [
        {
            "username": user,
            "password": user,
            "firstname": user,
            "lastname": "X",
            "email": f"{user}@news.example",
        }
        | {"role": role}
        for user, role in ROLES.items()
    ]
    commands = json.dumps([["db", "migrate"], *(["users", "create", *options(each)] for each in users)])
    subprocess.run([sys.executable, "-c", IN_ONE_PROCESS, commands], env=environment, check=True)
    command = [sys.executable, "-m", "airflow", "api-server", "--host", HOST, "--port", str(port)]
    health = f"{url}/api/v2/monitor/health"
    with running(command, home.logs, environment, lambda: answers(health), as_nobody=False):
        yield url


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def client(url, user=None):
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as api:
        if user:
            login = api.post("/auth/token", json={"username": user, "password": user})
            api.cookies["_token"] = login.json()["access_token"]
        yield api


def entries(workspace):
    return small_workspace.published(workspace, "disasters")["entries"]


def test_only_an_editor_on_our_own_page_may_write(url, workspace):
    before = entries(workspace)
    with client(url) as stranger, client(url, "reader") as reader, client(url, "editor") as editor:
        token = re.search(r'name="token" value="(\w+)"', editor.get(REVIEW).text)[1]
        form = {"action": "hide", "entry": before[0]["id"], "token": token}

        assert [stranger.get(REVIEW).status_code, stranger.post(REVIEW, data=form).status_code] == [401, 401]
        assert "Near misses" in (page := reader.get(REVIEW).text)
        assert "<form" not in page
        assert "needs a role" in reader.post(REVIEW, data=form).text
        assert editor.post(REVIEW, data=form | {"token": ""}).status_code == 403
        assert editor.post(REVIEW, data=form, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
        assert entries(workspace) == before

        assert editor.post(REVIEW, data=form).status_code == 303
        assert entries(workspace) != before
        assert editor.post(REVIEW, data={"action": "undo", "token": token}).status_code == 303
        assert entries(workspace) == before


def test_a_refused_form_says_why_and_keeps_what_was_typed(url):
    with client(url, "editor") as editor:
        token = re.search(r'name="token" value="(\w+)"', editor.get(REVIEW).text)[1]
        form = {"action": "add", "day": "1999-01-01", "text": "A long line", "token": token}

        refusal = editor.post(REVIEW, data=form)

    assert refusal.status_code == 400
    assert "1999-01-01 lies outside disasters" in refusal.text
    assert 'value="A long line"' in refusal.text


def assert_accessible_on_each_screen(tab):
    for scheme, size in SCREENS.items():
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size(size)
        assert_accessible(tab)


def test_every_edit_can_be_made_and_undone_in_a_browser(url, workspace, browser):
    before = entries(workspace)
    largest = max(before, key=lambda each: each["article_count"])
    screen = {"viewport": SCREENS["dark"], "color_scheme": "dark"}
    with client(url, "editor") as editor, reading(browser, url, **screen) as tab:
        tab.context.add_cookies([{"name": "_token", "value": editor.cookies["_token"], "url": url}])

        def press(button, within=tab):
            with tab.expect_navigation():
                within.get_by_role("button", name=button).first.click()
            assert tab.get_by_role("status").is_visible()

        def open_entry(text):
            tab.get_by_role("link", name=text).first.click()

        tab.goto(url + REVIEW)
        press("Pin", tab.locator("section", has_text="Near misses"))
        open_entry(largest["text"])
        assert_accessible_on_each_screen(tab)
        tab.get_by_role("radio").first.check()
        press("Use this line")
        tab.goto(f"{url}{REVIEW.replace('review', 'entry')}&entry={largest['id']}")
        tab.get_by_label("Dead", exact=True).fill("1,200")
        press("Correct dead")
        tab.goto(f"{url}{REVIEW.replace('review', 'entry')}&entry={largest['id']}")
        assert tab.get_by_label("Dead", exact=True).input_value() == "1,200"
        press("Remove dead")
        tab.goto(f"{url}{REVIEW.replace('review', 'entry')}&entry={largest['id']}")
        tab.get_by_label("Line", exact=True).fill(MARKUP)
        tab.get_by_label("Date", exact=True).fill("2024-01-02")
        press("Reword or redate")
        open_entry(MARKUP)
        tab.locator("input[type=checkbox]:enabled").last.check()
        press("Split")
        open_entry(MARKUP)
        tab.get_by_label("Take in another entry").select_option(index=1)
        press("Merge")
        tab.get_by_label("Date", exact=True).fill("2024-01-20")
        tab.get_by_label("Line", exact=True).fill("A dam gives way.")
        press("Add")
        assert_accessible_on_each_screen(tab)

        edited = entries(workspace)
        assert ("2024-01-02", MARKUP) in [(each["date"], each["text"]) for each in edited]
        marks = {mark for each in edited for mark in each["edits"]}
        assert marks == {"pinned", "reworded", "redated", "corrected", "split", "merged", "added"}
        assert tab.get_by_text("added “A dam gives way.”").first.is_visible()

        for _ in range(8):
            press("Undo edit")
    assert entries(workspace) == before


@contextmanager
def desks(browser, url, number):
    """An editor's tabs. A refusal is logged in the console, so they are not tabs for `reading`."""
    with client(url, "editor") as editor, browser.new_context() as context:
        context.add_cookies([{"name": "_token", "value": editor.cookies["_token"], "url": url}])
        yield [context.new_page() for _ in range(number)]


def answer(tab, button):
    with tab.expect_navigation():
        tab.get_by_role("button", name=button).first.click()
    return tab.locator("[role=status], [role=alert]").inner_text()


def page_of(url, entry):
    return f"{url}{REVIEW.replace('review', 'entry')}&entry={entry['id']}"


def test_stale_and_repeated_forms_change_nothing_and_nothing_typed_is_lost_in_a_browser(
    url, workspace, browser
):
    host, guest, *_ = before = entries(workspace)
    with desks(browser, url, 2) as (first, second):
        first.goto(page_of(url, host))
        second.goto(page_of(url, guest))
        with second.expect_request(lambda request: request.method == "POST") as sent:
            assert "pinned" in answer(second, "Pin")
        first.get_by_label("Take in another entry").select_option(guest["id"])
        assert "has changed since you opened the page" in answer(first, "Merge")

        reported = second.url
        answer(second, "Undo edit")
        again = second.request.fetch(sent.value)
        assert (again.status, "This form was sent before" in again.text()) == (409, True)
        second.goto(reported)
        assert second.get_by_role("status").count() == 0

        first.get_by_label("Line", exact=True).fill("Not saved yet.")
        questions = []
        first.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
        first.get_by_role("button", name="Hide").click()
        assert questions == ["“Not saved yet.” is not saved, and will be lost. Go on?"]

        first.goto(page_of(url, host))
        first.get_by_label("Not known").select_option("place")
        first.get_by_label("Its value").fill("Los Angeles, CA")
        assert answer(first, "Set").endswith("“Los Angeles, US”")
        answer(first, "Undo edit")
    assert entries(workspace) == before


def test_a_story_is_pinned_by_its_words_hidden_and_taken_down_in_a_browser(url, workspace, browser):
    def saying(text):
        return [
            path
            for path, content in small_workspace.site_files(workspace).items()
            if text.encode() in content
        ]

    before = entries(workspace)
    with desks(browser, url, 1) as (tab,):
        tab.goto(url + REVIEW)
        tab.get_by_label("Date", exact=True).fill(before[0]["date"])
        tab.get_by_label("Line", exact=True).fill(f"Sadly: {before[0]['text']}")
        assert "The news has this story" in answer(tab, "Add")
        assert tab.get_by_label("It is another event").is_visible()

        tab.get_by_label("Its words").fill(" ".join(reversed(before[0]["text"].split())))
        assert answer(tab, "Pin it").endswith(f"pinned “{before[0]['text']}”")
        assert saying(before[0]["text"])
        assert "hid" in answer(tab, f"Hide: {before[0]['text']}")
        assert saying(before[0]["text"]) == []
        assert "in every chronicle" in answer(tab, "Take down everywhere")
        assert_accessible(tab)
        page = tab.goto(f"{url}/chronicle/chronicle/site/disasters/2024/events/{before[0]['id']}.html")
        assert (page.status, tab.get_by_role("heading", level=1).inner_text()) == (200, "[Removed]")

        tab.goto(url + REVIEW)
        for _ in range(3):
            answer(tab, "Undo edit")
    assert entries(workspace) == before


def test_asking_needs_the_login_and_saving_an_editor(url, workspace):
    form = {"words": "floods", "first": "2023-11-01"}
    with client(url) as stranger, client(url, "reader") as reader:
        assert [stranger.get(ASK).status_code, stranger.post(ASK, data=form).status_code] == [401, 401]
        assert 'name="wrong"' in reader.post(ASK, data=form).text
        assert reader.post(ASK, data=form, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
        assert reader.post(ASK, data=form | {"action": "save", "name": "mine"}).status_code == 403
    assert not (workspace / "references/mine.toml").exists()


def test_a_list_is_asked_for_sharpened_and_saved_in_a_browser(url, workspace, browser):
    with client(url, "editor") as editor, reading(browser, url) as tab:
        tab.context.add_cookies([{"name": "_token", "value": editor.cookies["_token"], "url": url}])

        def press(button):
            with tab.expect_navigation():
                tab.get_by_role("button", name=button, exact=True).click()

        tab.goto(url + ASK)
        tab.get_by_label("Words").fill("earthquakes and floods")
        tab.get_by_label("Like these").fill(f"</textarea>{MARKUP}")
        tab.get_by_label("From").fill("2023-11-01")
        press("Ask")
        assert_accessible(tab)
        right, wrong = tab.locator("[name=right]").last, tab.locator("[name=wrong]").first
        kept, dropped = right.input_value(), wrong.input_value()
        right.check()
        wrong.check()
        press("Ask again with these marks")

        lines = tab.locator(".entries span[dir]").all_inner_texts()
        assert (kept in lines, dropped in lines) == (True, False)
        assert tab.get_by_label("Like these").input_value() == f"</textarea>{MARKUP}\n{kept}"

        def save(name):
            """Says whether the page's lines were published."""
            shown = tab.locator(".entries span[dir]").all_inner_texts()
            tab.get_by_label("Name").fill(name)
            press("Save as a chronicle")
            assert tab.get_by_role("heading", name=f"Review {name}").is_visible()
            published = chronicle.edition(workspace, name, first=date(2000, 1, 1)).entries
            return sorted(each.text for each in published) == sorted(shown) != []

        tab.get_by_label("To", exact=True).fill("2024-01-20")
        tab.get_by_label("At most").fill("5")
        changed = tab.evaluate("Object.fromEntries(new FormData(document.querySelector('form.ask')))")
        unseen = tab.request.post(url + ASK, form=changed | {"action": "save", "name": "mine"})
        assert (unseen.status, "nothing was saved" in unseen.text()) == (400, True)
        press("Ask")
        assert save("mine")

        tab.goto(url + ASK)
        tab.get_by_label("Show").select_option("timeline")
        tab.get_by_label("Words").fill("earthquake")
        press("Ask")
        assert save("saga")
    assert dropped in tomllib.loads((workspace / "references/mine.toml").read_text("utf-8"))["unlike"]


def test_the_review_page_tells_of_a_report_that_its_publisher_has_replaced(url, workspace, browser):
    entry = entries(workspace)[0]
    retraction = entry["articles"][0] | {"title": "Retraction: 1 < 2 & more", "text": "We were wrong."}
    (workspace / "inbox/retraction.jsonl").write_text(json.dumps(retraction))
    chronicle.update(workspace, small_workspace.BUILT.last)
    with desks(browser, url, 1) as (tab,):
        tab.goto(url + REVIEW)
        told = tab.locator("section", has_text="Replaced by their publishers").inner_text()
        assert f"no longer says “{entry['text']}”" in told
        assert retraction["title"] in told
        assert_accessible(tab)
