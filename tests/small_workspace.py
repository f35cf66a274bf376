"""One small built workspace for the tests of the CLI, the DAG and the API. Each test gets a copy."""

import json
import shutil
from datetime import date

import chronicle
from chronicle import fiction
from chronicle.core.records import Period
from tests.once import built_once

EXAMPLES = Period(date(2023, 11, 1), date(2023, 12, 31))
BUILT = Period(date(2024, 1, 1), date(2024, 1, 31))
NEWS = Period(EXAMPLES.first, date(2024, 2, 10))
NAMES = ["disasters", "politics", "sports"]
TOP = 5


def original(tmp_path_factory):
    """A folder with news/, references/ and the workspace/ built from them."""
    return built_once(tmp_path_factory, "small-workspace", _build)


def _build(folder):
    news = fiction.generate(NEWS)
    news.write_news(folder / "news")
    for name in NAMES:
        fiction.write_reference(news.reference(name, EXAMPLES), folder / "references")
    inputs = {"news": folder / "news", "references": folder / "references"}
    chronicle.build(folder / "workspace", BUILT.first, BUILT.last, **inputs, top=TOP)


def copy(tmp_path_factory):
    return shutil.copytree(
        original(tmp_path_factory) / "workspace", tmp_path_factory.mktemp("copy") / "my news"
    )


def published(workspace, name):
    return json.loads((workspace / "site" / name / "chronicle.json").read_text(encoding="utf-8"))


def as_of(workspace):
    return {name: published(workspace, name)["as_of"] for name in NAMES}


def site_files(workspace):
    site = workspace / "site"
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def site_but_feeds(workspace):
    """A feed has the ids of its own workspace, and the time of each change."""
    return {path: content for path, content in site_files(workspace).items() if path.name != "feed.xml"}


def deliver(workspace, day):
    fiction.generate(Period(day, day)).write_news(workspace / "inbox")
