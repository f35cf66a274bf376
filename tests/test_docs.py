import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from chronicle.cli import app
from chronicle.core.settings import Settings, parse_settings
from docs import generate

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", ROOT / "benchmarks/README.md", ROOT / "fitting/README.md"]


def code(*folders: str) -> str:
    files = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return "\n".join(path.read_text("utf-8") for path in files if path.suffix in (".py", ".toml", ".yaml"))


def examples(language: str) -> list[str]:
    pages = "\n".join(page.read_text("utf-8") for page in MANUAL)
    return re.findall(rf"(?s)```{language}\n(.*?)```", pages)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", generate.PAGES, ids=lambda page: page.name)
def test_a_generated_page_is_up_to_date(page):
    assert page.read_text("utf-8") == generate.PAGES[page](), "Run: python -m docs.generate"


def test_every_setting_is_documented():
    schema = Settings.model_json_schema()
    names = {name for table in (schema, *schema["$defs"].values()) for name in table.get("properties", ())}
    manual = generate.settings_page()
    assert [name for name in names if not re.search(rf"[`\[.]{name}[`\].]", manual)] == []


def test_every_environment_variable_is_documented():
    names = set(re.findall(r"\bCHRONICLE_([A-Z_]*[A-Z])\b", code("chronicle")))
    assert "WORKSPACE" in names
    assert names - generate.ENVIRONMENT.keys() == set()


def test_every_link_between_the_pages_leads_somewhere():
    links = [
        (page.parent / target if target else page, anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8"))
    ]
    assert links
    assert [path for path, _ in links if not path.exists()] == []
    assert [(path, anchor) for path, anchor in links if anchor and anchor not in anchors(path)] == []


def test_every_page_that_the_code_names_exists():
    source = code("chronicle", "benchmarks", "fitting", "docker", "dags", "plugins")
    named = set(re.findall(r"\b(?:docs|benchmarks|fitting)/[\w-]+\.md", source))
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_command_line_accepts_every_command_in_the_examples():
    lines = [line for block in examples("sh") for line in block.splitlines() if line.startswith("chronicle ")]
    assert lines
    for line in lines:
        command, words = get_command(app), shlex.split(line, comments=True)[1:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(line, words)


def test_the_examples_of_settings_are_valid():
    tables = [block for block in examples("toml") if block.startswith("[")]
    assert tables
    for table in tables:
        parse_settings(table, table)
