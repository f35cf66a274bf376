"""The pages under a host of the tests' own, without Airflow."""

import re
import sys
from concurrent.futures import ProcessPoolExecutor
from html import unescape
from multiprocessing import get_context
from typing import Annotated

import pytest
from fastapi import Header, HTTPException
from fastapi.testclient import TestClient

from chronicle.service.status import Run
from chronicle.web import User
from chronicle.web.app import create_app
from tests import small_workspace

REVIEW, ASK = "/news/review?chronicle=disasters", "/news/ask"
QUESTION = {"words": "floods", "first": "2023-11-01"}
NEVER_BEGAN = Run("scheduler/first", "night", None, "2024-02-02T00:00:00+00:00", state="failed")


class Host:
    base_path, secret = "", "secret"

    def user(self, login: Annotated[str, Header()] = "") -> User:
        if not login:
            raise HTTPException(401)
        return User(login, login, lambda prefix: prefix == "news", lambda prefix: login == "editor")

    def login_address(self, back):
        return f"/login?next={back}"

    def runs(self, prefix):
        return [NEVER_BEGAN]

    def last_hourly(self, prefix):
        return []

    def find_run(self, prefix, run_id):
        return (NEVER_BEGAN, "/scheduler/first") if run_id == NEVER_BEGAN.id else None


def browser(workspace, user):
    return TestClient(create_app({"news": workspace, "other": workspace}, Host()), headers={"login": user})


def hidden(name, page):
    return re.search(rf'name="{name}" value="(\w+)"', page.text)[1]


def visit(workspace):
    reader = browser(workspace, "reader")
    return reader.get(REVIEW).text, reader.post(ASK, data=QUESTION).text, set(sys.modules)


@pytest.fixture
def workspace(tmp_path_factory):
    return small_workspace.copy(tmp_path_factory)


def test_the_review_and_ask_pages_are_served_without_airflow(workspace):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        review, answer, modules = process.submit(visit, workspace).result()

    assert small_workspace.published(workspace, "disasters")["entries"][0]["text"] in unescape(review)
    assert 'name="wrong"' in answer
    assert "chronicle.web.app" in modules
    assert not modules & {"airflow", "chronicle.orchestration"}


def test_the_host_says_who_may_read_and_edit(workspace):
    stranger, reader, editor = (browser(workspace, user) for user in ("", "reader", "editor"))
    entry = small_workspace.published(workspace, "disasters")["entries"][0]
    form = {"action": "hide", "entry": entry["id"], "token": hidden("token", editor.get(REVIEW))}

    assert stranger.get("/static/style.css").status_code == 401
    assert f"/login?next={REVIEW}" in stranger.get(REVIEW).text
    assert reader.get("/other/review").status_code == 404
    assert reader.post(REVIEW, data=form).status_code == 403
    assert editor.post(REVIEW, data=form | {"token": ""}).status_code == 403
    assert editor.post(REVIEW, data=form, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert "Its articles" in editor.get(f"/news/entry?chronicle=disasters&entry={entry['id']}").text
    assert f"editor hid “{entry['text']}”" in unescape(editor.post(REVIEW, data=form).text)


def test_only_the_answer_that_was_shown_is_saved(workspace):
    editor = browser(workspace, "editor")
    page = editor.post(ASK, data=QUESTION)
    form = (
        QUESTION | {"action": "save", "name": "mine"} | {key: hidden(key, page) for key in ("token", "seen")}
    )

    assert "nothing was saved" in editor.post(ASK, data=form | {"top": 1}).text
    assert "Review mine" in editor.post(ASK, data=form).text


def test_the_hosts_runs_stand_beside_the_journals(workspace):
    reader = browser(workspace, "reader")
    reports = re.findall(r'href="(report\?[^"]+)"', reader.get("/news/runs").text)
    ours, theirs = (reader.get(f"/news/{each}").text for each in reports)

    assert "The night failed" in reader.get("/").text
    assert "What changed" in ours
    assert 'href="/scheduler/first"' in theirs
    assert reader.get("/news/report?run=unknown").status_code == 404
    assert reader.get("/news/trends").status_code == 200
