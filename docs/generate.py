"""Write commands.md from the command line's help, and settings.md from the settings' models.

Run `python -m docs.generate` after changing either. tests/test_docs.py fails until you do.
"""

import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer
from pydantic import BaseModel
from typer.main import get_command

from chronicle.cli import app
from chronicle.cli.options import Command
from chronicle.core.method_settings import PRESETS
from chronicle.core.settings import Settings

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by `python -m docs.generate`. Change the text in {}, not here. -->"
SHARED_OPTION = "--workspace"

SETTINGS_INTRODUCTION = """\
A workspace's settings are in its `chronicle.toml`. All are optional, and an unknown one is an error. After a
change, `chronicle status` says what is stale, and the next run redoes that. Defaults are in brackets."""

# Each variable is read where it is used, so no model describes them.
ENVIRONMENT = {
    "WORKSPACE": "The workspace, if `-w` does not name one.",
    "THREADS": "How many processes share a backfill, and how many threads the reader uses. "
    "By default one for each core, up to four. It changes no result, but each process takes memory.",
    "READER": "A folder with [the reader's base model](reader.md#the-download), which is then not fetched.",
    "GUARDIAN_KEY": "The key to [the Guardian's archive](collecting.md#fetch-the-guardians-archive).",
    "MODEL_URL": "Overrides `url` under `[subeditor]`.",
    "MODEL_NAME": "Overrides `name` under `[subeditor]`.",
    "MODEL_KEY": "The key to the language model's API. It is never stored, logged or published.",
    "MODEL_CONN_ID": "In Airflow, the [connection](airflow.md#connect-a-language-model) with those three.",
    "OPENSEARCH_URL": "Search with this [OpenSearch](airflow.md#connect-opensearch), not the embedded index.",
    "OPENSEARCH_CONN_ID": "In Airflow, the connection to OpenSearch.",
    "DATABASE_URL": "The PostgreSQL database of a workspace [in a bucket](cluster.md). A folder ignores it.",
    "DIGEST_URLS": "Where [digests](publishing.md#send-a-digest) are sent.",
    "ALERT_URL": "Where [alerts](airflow.md#receive-alerts) are posted.",
    "WATCH_POOL": "An Airflow pool of two slots for the two hourly DAGs alone. `chronicle up` sets its own.",
    "WATCH_QUEUE": "An Airflow queue for the two hourly DAGs alone. The Compose file sets its own.",
}


def commands_page() -> str:
    root: Any = get_command(app)
    commands = dict(_commands(root, ""))
    shared = next(each for each in commands["status"].params if SHARED_OPTION in each.opts)
    blocks = [
        "# Commands",
        NOTICE.format("chronicle/cli/"),
        "`chronicle COMMAND --help` prints the same text, and `chronicle --version` prints the version.",
        *_paragraphs(root)[1:],
        "Most commands take this option:",
        _parameter(shared),
        " · ".join(f"[{name}](#{name.replace(' ', '-')})" for name in commands),
    ]
    for name, command in commands.items():
        usage = " ".join(["chronicle", name, *map(_usage, command.params)])
        own = "\n".join(_parameter(each) for each in command.params if SHARED_OPTION not in each.opts)
        blocks += [f"## {name}", f"    {usage}", *_paragraphs(command), own]
    return _page(blocks)


def _commands(group: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def _paragraphs(command: Any) -> list[str]:
    """In a help text, a backspace marks a list that the terminal must not wrap again."""
    return inspect.cleandoc(command.help).replace("\b\n", "").split("\n\n")


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar.replace("[", "").replace("]", ""))
    if parameter.is_flag:
        return str(parameter.opts[0])
    # Typer's releases keep an option's choices in different places, but all of them print the choices.
    printed, _ = parameter.get_help_record(typer.Context(Command(name=None)))
    choices = re.search(r"[\w-]+(\|[\w-]+)+", printed)
    return f"{parameter.opts[0]} {parameter.metavar or (choices[0] if choices else 'TEXT')}"


def _usage(parameter: Any) -> str:
    return _spelling(parameter) if parameter.required else f"[{_spelling(parameter)}]"


def _parameter(parameter: Any) -> str:
    default = parameter.show_default
    if not isinstance(default, str):
        is_unset = parameter.default in (None, "") or parameter.default is False
        default = "" if is_unset else f"`{parameter.default}`"
    if parameter.envvar:
        default = f"`{parameter.envvar}`, or else {default}"
    return f"- `{_spelling(parameter)}`: {parameter.help}" + (f" Default: {default}." if default else "")


def settings_page() -> str:
    variables = "\n".join(f"- `CHRONICLE_{name}`: {text}" for name, text in ENVIRONMENT.items())
    head = ["# Settings", NOTICE.format("chronicle/config/"), SETTINGS_INTRODUCTION]
    return _page([*head, *_tables(Settings, ""), "## Environment", variables])


def _tables(model: type[BaseModel], table: str) -> Iterator[str]:
    lines: list[str] = []
    nested: list[str] = []
    for name, field in model.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        if inner := next((k for k in kinds if isinstance(k, type(BaseModel))), None):
            suffix = ".NAME" if get_origin(field.annotation) is dict else ""
            nested += _tables(inner, f"{table}.{name}{suffix}".lstrip("."))
            continue
        if not field.description:
            raise ValueError(f"{model.__name__}.{name} has no docstring. Write one below the field.")
        defaults = [] if field.default in (None, "", (), {}) else [_value(field.default)]
        if name in (paper := PRESETS["paper"].get(table, {})):
            defaults.append(f"{_value(paper[name])} in the paper's preset")
        text = " ".join(field.description.split())
        if get_origin(field.annotation) is Literal:
            text += f" One of {', '.join(map(_value, get_args(field.annotation)))}."
        lines.append(f"- `{name}`" + (f" ({'; '.join(defaults)})" if defaults else "") + f": {text}")
    yield f"## `[{table}]`" if table else "## Top level"
    yield inspect.cleandoc(model.__doc__ or "")
    yield "\n".join(lines)
    yield from nested


def _value(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else json.dumps(value, default=str)


def _page(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


PAGES = {DOCS / "commands.md": commands_page, DOCS / "settings.md": settings_page}

if __name__ == "__main__":
    for path, write in PAGES.items():
        path.write_text(write(), encoding="utf-8")
