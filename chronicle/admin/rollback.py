"""Put an earlier edition back, and hold it there while the nights go on behind it."""

from chronicle.errors import WorkspaceError
from chronicle.records import Edition
from chronicle.runs import run
from chronicle.stages import publish
from chronicle.stages.site import write_site
from chronicle.store import editions, unfinished
from chronicle.store.contents import read_edition
from chronicle.store.editions import Published
from chronicle.store.leases import lease
from chronicle.workspace import Workspace


def rollback(workspace: Workspace, name: str | None, year: int | None) -> list[Edition]:
    """Step one edition back: by default each chronicle's latest year. Returns what is up now."""
    database, restored = workspace.database, {}
    with lease(database, publish.LEASE):
        for each in _names(workspace, name):
            current = editions.current(database, each)
            command = f"rollback {(chosen := year or max(current, default=0))}"
            if unfinished.command(database, each) == command:
                restored[each] = current[chosen]
            elif chosen in current and (earlier := _before(workspace, each, chosen, current[chosen])):
                workspace.objects.read(earlier.version)  # A damaged one must not become current.
                with database.transaction() as connection:
                    editions.restore(
                        connection, each, chosen, current[chosen], earlier, workspace.timestamp()
                    )
                    unfinished.begin(connection, each, command)
                restored[each] = earlier
        for each in restored:
            write_site(workspace, each)
        for each in restored:
            unfinished.end(database, each)
    if not restored:
        which = f" of {' '.join(str(part) for part in (name, year) if part)}" if name or year else ""
        raise WorkspaceError(f"There is no earlier edition{which} to go back to. Nothing has changed.")
    return [read_edition(workspace.objects, each.version) for each in restored.values()]


def release(workspace: Workspace, name: str | None, year: int | None) -> list[Edition]:
    """End the holds, and publish what the runs have drafted since. Returns what is up now."""
    database = workspace.database
    held = [
        (each, number)
        for each in _names(workspace, name)
        for number in editions.current(database, each)
        if year in (None, number)
        and (
            number in editions.held(database, each)
            or unfinished.command(database, each) == f"release {number}"
        )
    ]
    if not held:
        raise WorkspaceError("No such edition is held. `chronicle status` shows those that are.")
    with database.transaction() as connection:
        for each, number in held:
            editions.release(connection, each, number)
            unfinished.begin(connection, each, f"release {number}")
    run.write_chronicles(workspace, dict.fromkeys(each for each, _ in held))
    return [read_edition(workspace.objects, editions.current(database, n)[y].version) for n, y in held]


def _names(workspace: Workspace, name: str | None) -> list[str]:
    if name and name not in workspace.chronicles():
        workspace.reference(name)  # Raises, with the names that there are.
    return [name] if name else workspace.chronicles()


def _before(workspace: Workspace, name: str, year: int, current: Published) -> Published | None:
    """A second rollback goes further back, and never to an edition that was itself rolled back."""
    originals = editions.originals(workspace.database, name, year)
    number = originals.get(current.number, current.number) - 1
    number = originals.get(number, number)
    return Published(number, editions.numbered(workspace.database, name, year)[number]) if number else None
