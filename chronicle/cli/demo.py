"""The demo: chronicles from fictional news, then one more night through the real DAG."""

import logging
import os
import shlex
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import chronicle
from chronicle.cli.terminal import interruptible, print_edition, progress, say, summarise
from chronicle.core.errors import ReaderError, WorkspaceError
from chronicle.core.locations import SETTINGS_FILE, in_bucket, locate
from chronicle.core.records import Period

if TYPE_CHECKING:
    from chronicle.service import Tracker


log = logging.getLogger(__name__)
EXAMPLES = Period(date(2023, 1, 1), date(2023, 12, 31))
BUILT = Period(date(2024, 1, 1), date(2024, 11, 30))
NEWS = Period(EXAMPLES.first, date(2024, 12, 31))
NIGHT, NEXT_NIGHT = BUILT.last + timedelta(1), BUILT.last + timedelta(2)
FOLDER = Path("demo")
TOP = 25
SHOWN = "disasters"
MARKER = "FICTIONAL.txt"
FICTIONAL = "This demo's news is fictional. The towns are real, but none of these events happened."
NOTICE = (
    f"{FICTIONAL}\n"
    f"From example chronicles of {EXAMPLES.first.year}, Chronicle writes those of {BUILT.first.year}."
)
TIMELINE = "one-disaster"


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make the workspace.")] = FOLDER,
) -> None:
    """Build three chronicles from fictional news.

    It builds January to November 2024, and then runs 1 December through Airflow. The rest of December waits
    in inbox/, for you to try `update`. DIR must be new, empty or an earlier demo. If the reader cannot be
    downloaded, the demo says so and uses the paper's preset, which states no facts.
    """
    if in_bucket(locate(folder)):
        raise typer.BadParameter("The demo runs on one machine. Name a folder.")
    _claim(folder)
    say(NOTICE)
    with interruptible(), progress() as track:
        _run(folder, track)
    say()
    print_edition(chronicle.edition(folder, SHOWN))
    say()
    summarise(folder, None)
    say()
    where = f"-w {shlex.quote(str(folder))}"
    say("All of the above is fictional. To go on:")
    say(f"  chronicle show sports {where}")
    say(f"  chronicle update {where} --day {NEXT_NIGHT}")
    say(f"  chronicle digest {where} --from {NIGHT - timedelta(6)}")
    say(f"  chronicle up {where}")


def _claim(folder: Path) -> None:
    """Take a new or empty folder, or one that the demo made before. Nothing is ever deleted."""
    if (folder / MARKER).is_file():
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise WorkspaceError(
            f"{folder.resolve()} exists, and the demo did not make it. Name a new folder: chronicle demo DIR"
        )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text(NOTICE + "\n", encoding="utf-8")


def _run(folder: Path, track: "Tracker") -> None:
    """Each step does only what is pending, so a second run carries on from the first."""
    import tomlkit

    from chronicle import fiction
    from chronicle.orchestration.home import AirflowHome

    for service in ("CHRONICLE_OPENSEARCH_URL", "CHRONICLE_DIGEST_URLS"):
        os.environ.pop(service, None)  # Fiction stays out of the user's server and mail.
    if not (folder / SETTINGS_FILE).exists():
        for period in track([NEWS], "Inventing the news"):
            news = fiction.generate(period, on_the_map=True)
            news.write_news(folder / "inbox")
            for topic in fiction.TOPICS:
                fiction.write_reference(news.reference(topic, EXAMPLES), folder / "references")
        preset = _preset()
        chronicle.init(folder, top=TOP)
        settings = tomlkit.parse((folder / SETTINGS_FILE).read_text(encoding="utf-8"))
        settings.update(preset=preset, site={"notice": FICTIONAL})
        (folder / SETTINGS_FILE).write_text(settings.as_string(), encoding="utf-8")
    home = AirflowHome(folder)
    with home.preparing():
        chronicle.backfill(folder, BUILT.first, BUILT.last, track=track)
        _save_timeline(folder, track)
    for day in track([NIGHT], f"Running {NIGHT} through Airflow"):
        home.run_night(day)


def _preset() -> str:
    """Reading one line shows whether the reader can be had."""
    try:
        chronicle.read(NIGHT, FICTIONAL)
    except ReaderError as error:
        log.warning("%s\nThe demo goes on with the paper's preset, so its entries have no facts.", error)
        return "paper"
    return "default"


def _save_timeline(folder: Path, track: "Tracker") -> None:
    """Of the disaster that was longest in the news."""
    placed = [each for each in chronicle.edition(folder, SHOWN).entries if each.facts.places]
    if placed and not any((folder / "references").glob(f"{TIMELINE}.*")):
        town = max(placed, key=lambda each: len(each.coverage)).facts.places[0].name
        chronicle.timeline(folder, town, save=TIMELINE, track=track)


COMMANDS = (demo,)
