"""The invented world in `data/`: its places, its outlets and the kinds of story that happen there."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import product
from random import Random
from typing import Any

from chronicle.core.text.places import Named, countries, gazetteer

TOWNS_A_COUNTRY = 60
Angle = Sequence[str]  # A headline and the first sentence that goes with it.


@dataclass(frozen=True, slots=True)
class StoryKind:
    """A kind of story, such as a flood or a cup final, and the ways to write about it."""

    name: str
    topic: str
    headlines: Sequence[str]
    leads: Sequence[str]  # Any lead suits any headline.
    details: Sequence[str]
    background: Sequence[str] = ()  # Gives away no outcome, so previews can use it.
    summary: str = ""
    updates: Sequence[Angle] = ()  # Later reports, with a higher toll.
    previews: Sequence[Angle] = ()
    reactions: Sequence[Angle] = ()
    explainers: Sequence[Angle] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    major: Mapping[str, str] = field(default_factory=dict)  # Facts that depend on the story's size.
    minor: Mapping[str, str] = field(default_factory=dict)
    shared: Sequence[str] = ()  # Facts that a look-alike story has in common with this one.
    toll: Sequence[int] = (0, 0)  # The fewest and most deaths in a major story.
    weekdays: Sequence[int] = range(7)


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def kinds(section: str) -> list[StoryKind]:
    """The kinds in one data file. Each inherits from `[common]`: tables merge, other values replace."""
    common = _read(section)["common"]
    inherited = {"facts": _read("world")["facts"] | common.get("facts", {})}
    own = _read(section)["kinds"]
    return [StoryKind(name, **_merge(common | inherited, own[name])) for name in own]


def _merge(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: base.get(key, {}) | value if isinstance(value, dict) else value for key, value in own.items()
    }


def outlets() -> list[str]:
    return list(_read("world")["outlets"])


@cache
def places() -> list[dict[str, str]]:
    """Every town, with the facts that follow from it. The map is the same whatever the seed."""
    world, rng = _read("world"), Random(0)
    nations = list(world["countries"].items())
    towns = [stem + ending for stem, ending in product(world["stems"].split(), world["endings"].split())]
    rng.shuffle(towns)
    return [
        {"town": town, "country": country, "national": adjective}
        for town, (country, adjective) in zip(towns, rng.choices(nations, k=len(towns)), strict=True)
    ]


@cache
def real_places() -> list[dict[str, str]]:
    """The same of real towns, for news that can be put on a map. Each has a name that means nothing else."""
    peoples, found = _read("world")["real_countries"], dict[str, list[Named]]()
    for name, (town, *others) in gazetteer().items():
        if (
            not others
            and town.rank == "city"
            and name == town.place.name
            and name.isalpha()
            and len(name) > 5
        ):
            found.setdefault(town.place.country, []).append(town)
    towns = [
        {"town": town.place.name, "country": countries()[code].name, "national": adjective}
        for code, adjective in peoples.items()
        for town in sorted(found[code], key=lambda each: -each.population)[:TOWNS_A_COUNTRY]
    ]
    Random(0).shuffle(towns)
    return towns
