"""Leases keep two runs from doing the same work. A holder renews its row; a dead one is waited out."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from uuid import uuid4

from sqlalchemy import delete, select, update

from chronicle.errors import ChronicleError
from chronicle.store.database import Database, upsert
from chronicle.store.tables import leases

log = logging.getLogger(__name__)
LEASE_SECONDS = 30.0


@contextmanager
def lease(
    database: Database, name: str, seconds: float | None = None, *, is_brief: bool = False
) -> Iterator[None]:
    """The wait for one that `is_brief` is not worth a warning."""
    holder, released, term = uuid4().hex, Event(), seconds or LEASE_SECONDS
    mine = (leases.c.name == name) & (leases.c.holder == holder)

    def acquire() -> bool:
        with database.transaction() as connection:
            expires = connection.scalar(select(leases.c.expires).where(leases.c.name == name))
            if expires and expires > time.time():
                return False
            upsert(connection, leases, [{"name": name, "holder": holder, "expires": time.time() + term}])
            return True

    def renew() -> None:
        while not released.wait(term / 3):
            # A missed renewal is survivable: commits check their parent whoever holds the lease.
            with suppress(ChronicleError), database.transaction() as connection:
                connection.execute(update(leases).where(mine).values(expires=time.time() + term))

    if not acquire():
        log.log(logging.DEBUG if is_brief else logging.WARNING, "Waiting for another run to finish %s.", name)
        while not acquire():
            time.sleep(term / (600 if is_brief else 60))
    renewer = Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        released.set()
        renewer.join()
        with suppress(ChronicleError), database.transaction() as connection:
            connection.execute(delete(leases).where(mine))


def reserve(database: Database, name: str, seconds: float) -> None:
    """Make a lease count as held for a while by nobody in particular. Zero seconds end that."""
    with database.transaction() as connection:
        upsert(connection, leases, [{"name": name, "holder": "", "expires": time.time() + seconds}])
        connection.execute(delete(leases).where(leases.c.holder == "", leases.c.expires <= time.time()))


def wait_out(database: Database) -> None:
    """Wait until all who hold a lease now have let it go. The caller holds none."""

    def holders() -> set[str]:
        live = select(leases.c.holder).where(leases.c.holder != "", leases.c.expires > time.time())
        return {holder for (holder,) in database.rows(live)}

    waiting = holders()
    while waiting := waiting & holders():
        time.sleep(0.1)


def any_held(database: Database, prefix: str) -> bool:
    named = leases.c.name.startswith(prefix, autoescape=True)
    return bool(database.rows(select(leases.c.name).where(named, leases.c.expires > time.time())))
