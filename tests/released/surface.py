"""Prints the public surface, a line for each thing. surface.txt has those that a release's docs show."""

import dataclasses
import inspect
from typing import get_type_hints

import typer

import chronicle
from chronicle import orchestration, sources
from chronicle.cli import app
from chronicle.core.settings import Settings


def commands(group, path):
    for name, command in group.commands.items():
        yield f"command {path} {name}"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"command {path} {name} argument {place}" for place, _ in enumerate(arguments))
        for option in (each for each in command.params if each not in arguments):
            yield from (f"command {path} {name} {flag}" for flag in (*option.opts, *option.secondary_opts))
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")


def settings(model, path):
    for name, field in model.model_fields.items():
        yield f"setting {path}{name}"
        for kind in (field.annotation, *getattr(field.annotation, "__args__", ())):
            if hasattr(kind, "model_fields"):
                yield from settings(kind, f"{path}{name}.")
            elif isinstance(kind, str):
                yield f"setting {path}{name} = {kind}"


def described(thing, path):
    yield f"name {path}"
    if dataclasses.is_dataclass(thing):
        yield from (f"field {path}.{each.name} at {at}" for at, each in enumerate(dataclasses.fields(thing)))
    elif inspect.isclass(thing):
        yield from (f"name {path}.{name}" for name in vars(thing) if not name.startswith("_"))
    else:
        for place, each in enumerate(inspect.signature(thing).parameters.values()):
            where = f" at {place}" if each.kind == each.POSITIONAL_OR_KEYWORD else ""
            yield f"argument {path}({each.name}){where}"
            if each.default is not each.empty:
                yield f"optional {path}({each.name})"


def airflow():
    from chronicle.orchestration import ui
    from chronicle.orchestration.factories import Options

    yield from (f"option of the DAG factories {name}" for name in Options.__annotations__)
    for job in ("nightly", "backfill", "maintenance", "collect", "watch"):
        yield from described(
            factory := getattr(orchestration, f"{job}_dag"), f"chronicle.orchestration.{job}_dag"
        )
        dag = factory("news")
        yield from (f"task {dag.dag_id}.{task}" for task in dag.task_ids)
        yield from (f"param {dag.dag_id}.{name}" for name in dag.params)
    yield from described(ui.plugin, "chronicle.orchestration.ui.plugin")


def surface():
    yield from commands(typer.main.get_command(app), "chronicle")
    yield from settings(Settings, "")
    for module in (chronicle, sources):
        for name in module.__all__:
            yield from described(getattr(module, name), f"{module.__name__}.{name}")
    for function in (chronicle.status, chronicle.backfill):
        fields = dataclasses.fields(get_type_hints(function)["return"])
        yield from (f"result chronicle.{function.__name__}().{each.name}" for each in fields)
    yield from airflow()


if __name__ == "__main__":
    print("\n".join(sorted(set(surface()))))
