"""The stages, each declared once. Nights, backfills, their DAGs, `status`, `upgrade` and `forget` follow it.

Airflow reads this file whenever it parses a DAG, so functions are named and not imported.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from chronicle.core.settings import Settings


@dataclass(frozen=True)
class Share:
    """How a backfill's workers share a stage that has parts of its own."""

    parts: str
    """The function that lists them."""
    function: str
    """It does one, which it gets as `part`."""
    rounds: int = 1
    after: tuple[str, ...] = ()
    """If they need less than the stage as a whole."""


@dataclass(frozen=True)
class Stage:
    name: str
    does: str
    function: str
    """As "module:function" within `chronicle.pipeline`. It gets the workspace, and `job` if it takes one."""
    after: tuple[str, ...]
    unit: Literal["workspace", "part", "month", "chronicle"] = "workspace"
    """A part's function may get a `part`, and a chronicle's gets a `name`. They store by `runner.update`.

    A month's gets a `month` and returns arrays by name, and the runner does all the rest: `forget` too.
    """
    version: int = 0
    """Raise it with any change to what the stage stores. Later stages run again if their inputs differ."""
    settings: Callable[["Settings", Mapping[str, str]], tuple[object, ...]] = lambda settings, of: ()
    """What its results depend on. `of` has a fingerprint of each earlier stage's, and of the `skimmer`."""
    forget: str = ""
    """The function that clears the text which running the stage again would leave."""
    share: Share | None = None
    is_check: bool = False
    has_one_writer: bool = False
    """The cores of one machine cannot share its parts."""
    task: str = ""
    """What Airflow calls it, if not by its name."""

    label: str = ""
    """For the progress bar, if `does` is too long for one."""

    @property
    def doing(self) -> str:
        return self.label or self.does

    @property
    def task_id(self) -> str:
        return self.task or self.name


LINES = 4
"""The version of the cached sentences of articles, which ranking reads."""

STAGES = (
    Stage("ingest", "Poll the sources, and read new and changed files", "run:take_in", after=(), version=3),
    Stage(
        "analyse",
        "Find each article's language, words and duplicates",
        "run:tokenise",
        label="Finding words and duplicates",
        after=("ingest",),
        unit="part",
        version=3,
        # Detection leaves English articles' words as they are, so it must not make the sampler start anew.
        settings=lambda settings, of: (
            settings.text.model_copy(update={"language": settings.text.language or "en"}),
        ),
        task="tokenise",
    ),
    Stage(
        "check_articles",
        "Check the articles. Only if they pass may the later stages work on them",
        "run:admit",
        label="Checking the articles",
        after=("analyse",),
        is_check=True,
    ),
    Stage(
        "tally",
        "Count how each month's news uses its words",
        "stages.stories:tally",
        label="Counting words",
        after=("check_articles",),
        unit="month",
        version=1,
    ),
    Stage(
        "bursts",
        "Find the words that are bursting",
        "stages.bursts:update_bursts",
        after=("check_articles",),
        version=1,
        settings=lambda settings, of: (of["analyse"], settings.bursts),
    ),
    Stage(
        "index",
        "Bring the search index in step with the store",
        "stages.index:update_index",
        after=("check_articles",),
        unit="part",
        forget="stages.index:refill",
        has_one_writer=True,
    ),
    Stage(
        "label",
        "Find the articles that a reference's entries describe, and check that there are enough",
        "run:find_labels",
        label="Labelling",
        after=("index",),
        unit="chronicle",
        version=1,
        settings=lambda settings, of: (of["analyse"], settings.labels),
    ),
    Stage(
        "sample",
        "Resample the event model around the days that have changed",
        "stages.sample:sample",
        label="Sampling events",
        after=("bursts", "index", "label"),
        version=1,
        settings=lambda settings, of: (
            of["analyse"],
            settings.seed,
            settings.model,
            settings.bursts.filter and of["bursts"],
        ),
        forget="stages.sample:end_round",
        # The largest part alone, then every third. With longer events, `load` does any further rounds.
        share=Share("backfill:next_round", "stages.sample:sample_part", rounds=4, after=("check_articles",)),
    ),
    Stage(
        "check_model",
        "Check that the model's counts add up and that no event swallows the day",
        "run:approve_night",
        after=("sample",),
        is_check=True,
    ),
    Stage(
        "embed",
        "Train the word vectors again, if the news has grown enough",
        "stages.embed:embed",
        after=("check_model",),
        version=1,
        settings=lambda settings, of: (of["analyse"], settings.seed),
        forget="stages.events:drop_index",
    ),
    Stage(
        "stories",
        "Join the events of the days that have changed into stories",
        "stages.stories:update_stories",
        label="Joining events into stories",
        after=("embed", "tally"),
        version=4,
        settings=lambda settings, of: (of["bursts"], of["sample"], of["skimmer"]),
        share=Share("stages.stories:pending_parts", "stages.stories:prepare"),
    ),
    Stage(
        "rank",
        "Draft a chronicle from the stories that best match its reference. Ask the language model, if any",
        "run:draft",
        label="Ranking",
        after=("stories", "label"),
        unit="chronicle",
        version=7,
        settings=lambda settings, of: (
            *(of["bursts"], of["label"], of["sample"], LINES),
            *(settings.ranking, settings.top, settings.chronicles),
        ),
        forget="stages.rank:clean_drafts",
    ),
    Stage(
        "publish",
        "Check a chronicle's drafts, make them the current editions, and write the site",
        "run:publish_drafts",
        label="Publishing",
        after=("rank",),
        unit="chronicle",
        forget="stages.publish:clean_editions",
    ),
)
"""In an order in which they can run."""

BY_NAME = {stage.name: stage for stage in STAGES}
_CHECKED = STAGES.index(BY_NAME["check_model"])
LOADING = tuple(stage for stage in STAGES[1:_CHECKED] if stage.unit != "chronicle")
"""From the stored articles to the event model. A backfill does these before the nights may see its days."""
WRITING = tuple(stage for stage in STAGES[_CHECKED + 1 :] if stage.unit != "chronicle")
"""From the checked model to what all chronicles are written from."""
OF_CHRONICLES = tuple(stage for stage in STAGES if stage.unit == "chronicle")
