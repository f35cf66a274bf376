"""The commands that start an Airflow of the workspace's own."""

import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

import chronicle
from chronicle.cli.options import HERE, WorkspaceFolder
from chronicle.cli.terminal import print_edition, progress, say, summarise, tell


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make the workspace.")] = Path(
        "demo"
    ),
) -> None:
    """Build three chronicles from fictional news.

    It builds January to November 2024, and then runs 1 December through Airflow. The rest of December waits
    in inbox/, for you to try `update`. DIR must be new, empty or an earlier demo. If the reader cannot be
    downloaded, the demo says so and uses the paper's preset, which states no facts.
    """
    from chronicle.cli import demo
    from chronicle.core.locations import in_bucket, locate

    if in_bucket(locate(folder)):
        raise typer.BadParameter("The demo runs on one machine. Name a folder.")
    demo.claim(folder)
    say(demo.NOTICE)
    with _interruptible(), progress() as track:
        demo.run(folder, track)
    say()
    print_edition(chronicle.edition(folder, demo.SHOWN))
    say()
    summarise(folder, None)
    say()
    where = f"-w {shlex.quote(str(folder))}"
    say("All of the above is fictional. To go on:")
    say(f"  chronicle show sports {where}")
    say(f"  chronicle update {where} --day {demo.NEXT_NIGHT}")
    say(f"  chronicle digest {where} --from {demo.NIGHT - timedelta(6)}")
    say(f"  chronicle up {where}")


def up(
    workspace: WorkspaceFolder = HERE,
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port of the UI.")] = 8080,
) -> None:
    """Run Airflow with its UI, on this machine only.

    It prints the address and the password of `admin`, and listens on 127.0.0.1 alone. Ctrl-C or SIGTERM
    stops it.
    """
    from chronicle.orchestration.home import USER, AirflowHome, Server

    home = AirflowHome(workspace)
    with suppress(KeyboardInterrupt), _interruptible(), Server(home, port) as server:
        tell("Starting Airflow. This takes about half a minute.")
        server.start()
        say(f"Airflow is at {server.url}")
        say(f"Log in as {USER} with the password {home.password()}")
        say(f"Its logs are in {home.logs}. Press Ctrl-C to stop.")
        server.watch()


@contextmanager
def _interruptible() -> Iterator[None]:
    """Treat a request to end as Ctrl-C, so that Airflow's processes are stopped first."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    for number, handler in before.items():
        if number != signal.SIGHUP or handler != signal.SIG_IGN:  # Under nohup, a hangup stays ignored.
            signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


COMMANDS = (demo, up)
