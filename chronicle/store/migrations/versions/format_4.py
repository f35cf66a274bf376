"""Note articles' instants and languages, chronicles' periods and replaced reports, and hide links' secrets.

It also converts what format 3 still read in the form that format 1 had stored it in.
"""

import logging
import os
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from alembic import op
from sqlalchemy import BigInteger, Column, Connection, Date, Integer, column, select, table, update

from chronicle.core.fingerprints import article_digest, article_key, fingerprint
from chronicle.core.links import Secrets, masked, public
from chronicle.core.locations import remove, write_whole
from chronicle.core.records import Article, Edition
from chronicle.store import chronicles, corrections, deliveries, tables
from chronicle.store.corrections import Version
from chronicle.store.database import in_parts, upsert
from chronicle.store.editions import read_edition, write_edition
from chronicle.store.objects import Objects
from chronicle.store.tables import Text, articles, editions, edits, files, former_names, heads, polls

revision = "4"
down_revision = "3"
log = logging.getLogger("chronicle.store.migrations")
SITE_FILES = ("index.html", "site.css", "site.js", "world.svg", "chronicle.jsonschema")


def upgrade() -> None:
    op.add_column("articles", Column("instant", Text))
    op.add_column("analyses", Column("language", Text, nullable=False, server_default=""))
    with op.batch_alter_table("set_aside") as set_aside:
        set_aside.drop_column("excerpt")
    op.create_table(
        "replacements",
        *(Column(name, Text, primary_key=True) for name in ("chronicle", "entry")),
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        *(Column(name, Text, nullable=False) for name in ("line", "noticed")),
    )
    _give_each_chronicle_its_periods()
    _note_the_articles_behind_each_draft()
    # These name caches, which are made again in another form.
    op.execute("DELETE FROM progress WHERE stage IN ('accounts', 'prepared', 'index events')")
    op.execute("DELETE FROM heads WHERE name IN ('event index', 'story vectors')")


def convert(connection: Connection, root: Path, objects: Objects) -> None:
    _split_editions_by_month(connection, objects)
    _drop_the_zeros_of_counts(connection, objects)
    _name_days_after_their_lemmas(connection, objects)
    _drop_unquoted_facts_from_edits(connection)
    _hide_secrets(connection)
    _list_what_files_may_hold(connection)
    _free_the_names_of_the_sites_files(connection, root, objects)
    _delete_models_from_the_users_cache()


def _delete_models_from_the_users_cache() -> None:
    """Those of workspaces, which have a seed in their names. `forget` would never find them there."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "chronicle")
    for path in folder.glob("*.npz"):
        if re.match(r"\w+-\w+-\d+-", path.name):
            path.unlink(missing_ok=True)


def _give_each_chronicle_its_periods() -> None:
    """A year that was asked of some chronicles only was ranked for the others too, but never published."""
    periods = op.create_table(
        "periods",
        Column("chronicle", Text, primary_key=True),
        Column("year", Integer, primary_key=True, autoincrement=False),
        *(Column(name, Date, nullable=False) for name in ("first", "last")),
    )
    bind, days = op.get_bind(), dict[int, list[date]]()
    requests = table("requests", column("first", Date), column("last", Date))
    for first, last in bind.execute(select(requests)).all():
        for year in range(first.year, last.year + 1):
            days.setdefault(year, []).extend([max(first, date(year, 1, 1)), min(last, date(year, 12, 31))])
    only = bind.execute(select(table("restrictions", column("year"), column("chronicle", Text)))).all()
    subjects = {
        table("heads", column("name", Text)): "name",
        table("progress", column("subject", Text)): "subject",
    }
    for year, own in days.items():
        names = [name for each, name in only if each == year]
        for name in names or [""]:
            op.execute(periods.insert().values(chronicle=name, year=year, first=min(own), last=max(own)))
        for each, subject in subjects.items() if names else ():
            is_wanted = each.c[subject].in_([f"draft {year} of {name}" for name in names])
            op.execute(each.delete().where(each.c[subject].startswith(f"draft {year} of "), ~is_wanted))
    op.drop_table("restrictions")


def _note_the_articles_behind_each_draft() -> None:
    """So that a closed year can count those that come later."""
    op.execute(
        "INSERT INTO progress (stage, subject, inputs, settings) "
        "SELECT 'last article', name, (SELECT CAST(COALESCE(MAX(number), 0) AS TEXT) FROM articles), '' "
        "FROM heads WHERE name LIKE 'draft ____ of %'"
    )


def _split_editions_by_month(connection: Connection, objects: Objects) -> None:
    """Format 1 kept each in one file."""
    c = editions.c
    for old in connection.scalars(
        select(c.version).where(c.version.startswith("editions/")).distinct()
    ).all():
        new = write_edition(objects, objects.record(old, Edition))
        connection.execute(update(editions).where(c.version == old).values(version=new))


def _drop_the_zeros_of_counts(connection: Connection, objects: Objects) -> None:
    """Format 1 kept a whole table of words by topics."""
    c = heads.c
    for old in connection.scalars(
        select(c.version).where(c.version.startswith("snapshots/")).distinct()
    ).all():
        snapshot = objects.record(old, dict)
        arrays = objects.arrays(snapshot["counts"]) if snapshot["counts"] else {}
        if (counts := arrays.pop("word_topic_counts", None)) is not None:
            arrays |= {"cells": np.flatnonzero(counts), "cell_counts": counts[counts != 0]}
            new = objects.put_record("snapshots", snapshot | {"counts": objects.put_arrays("counts", arrays)})
            connection.execute(update(heads).where(c.version == old).values(version=new))


def _name_days_after_their_lemmas(connection: Connection, objects: Objects) -> None:
    """Format 1 named an analysed day after its inputs. The sampler's progress follows, so events stay."""

    def done(stage: str) -> dict[str, str]:
        rows = connection.execute(select(c.subject, c.inputs).where(c.stage == stage))
        return {row.subject: row.inputs for row in rows}

    def replace_inputs(stage: str, day: str, old: str, new: str) -> None:
        rows = update(tables.progress).where(c.stage == stage, c.subject == day, c.inputs == old)
        connection.execute(rows.values(inputs=new))

    c, a = tables.progress.c, tables.analyses.c
    snapshot = connection.scalar(select(heads.c.version).where(heads.c.name == "snapshot"))
    settings, named_anew = snapshot and objects.record(snapshot, dict)["settings"], done("analyse inputs")
    lemmas = select(a.key, a.digest, a.lead, a.rest, a.duplicate_of).order_by(a.key)
    for day, old in done("analyse").items():
        if day not in named_anew:
            rows = connection.execute(lemmas.where(a.day == date.fromisoformat(day)))
            new = fingerprint(day, list(map(tuple, rows)))
            replace_inputs("analyse", day, old, new)
            replace_inputs("sample", day, fingerprint(settings, old, None), fingerprint(settings, new, None))


def _drop_unquoted_facts_from_edits(connection: Connection) -> None:
    """Patterns found them, and the reader never reads an edit's copy of an entry.

    An entry that an editor added or split off keeps its facts, as that copy is all there is of it.
    """
    rows = connection.execute(select(edits)).all()
    own = {
        (name, (edit["other"] or edit["item"])["entry"]["id"])
        for name, _, edit in rows
        if edit["action"] in ("add", "split")
    }
    for name, number, edit in rows:
        for entry in (item["entry"] for item in (edit["item"], edit["other"]) if item):
            if (name, entry["id"]) not in own:
                entry["facts"] = {}
        chronicles.write_edit(connection, name, number, edit)


def _hide_secrets(connection: Connection) -> None:
    """Addresses were stored with their secrets. Each such article gets a correction."""
    c, feeds = articles.c, connection.scalars(select(tables.cursors.c.source)).all()
    known = Secrets(feeds)
    for name in (each for each in feeds if masked(each) != each):
        for named in (tables.cursors.c.source, polls.c.source, tables.set_aside.c.path):
            connection.execute(update(named.table).where(named == name).values({named: masked(name)}))
    for error in set(filter(None, connection.scalars(select(polls.c.error)))):
        connection.execute(update(polls).where(polls.c.error == error).values(error=masked(error)))
    query = select(c.digest, c.id, c.day, c.title, c.source, c.url).where(~c.superseded)
    rows = connection.execute(query.execution_options(yield_per=10_000))
    shown = ((row.digest, Article(row.id, row.day, row.title, "", row.source, row.url)) for row in rows)
    leaking = [digest for digest, each in shown if public(each, known) != each]
    for part in in_parts(leaking):
        versions = corrections.with_digests(connection, part).values()
        cleaned = [(old, public(old.article, known)) for old in versions]
        changes = [(old, Version(article_key(new), article_digest(new), new)) for old, new in cleaned]
        corrections.delete_versions(connection, [new.digest for _, new in changes])
        corrections.write(connection, changes)


def _list_what_files_may_hold(connection: Connection) -> None:
    """Format 1 kept no list of a file's records, by which a second reading leaves corrections standing.

    So any version that has been corrected counts as being in such a file, in no known row.
    """
    unlisted = files.c.path.not_in(select(tables.file_contents.c.path))
    if found := connection.execute(select(files.c.path, files.c.records).where(unlisted)).all():
        corrected = connection.scalars(select(articles.c.digest).where(articles.c.superseded)).all()
        for path, records in found:
            deliveries.write_digests(connection, path, [*[0] * (records or 0), *corrected])


def _free_the_names_of_the_sites_files(connection: Connection, root: Path, objects: Objects) -> None:
    """A chronicle could take one, and its folder then stood in that file's way."""
    published = set(connection.scalars(select(editions.c.chronicle).distinct()))
    former = set(connection.scalars(select(former_names.c.name)))
    for old in SITE_FILES:
        if (folder := root / "site" / old).is_dir():
            remove(folder)
        if old in published:
            new = old.replace(".", "-")
            while new in map(str.casefold, (*published, *former)):
                new += "-2"
            _rename_in_store(connection, objects, old, new)
            if old in former:  # It was retired.
                upsert(connection, former_names, [{"name": new, "successor": None}])
            _rename_reference(root, old, new)
            log.warning("The site has a file named %s, so that chronicle is now named %s.", old, new)


def _rename_in_store(connection: Connection, objects: Objects, old: str, new: str) -> None:
    versions = {
        version: write_edition(objects, replace(read_edition(objects, version), name=new))
        for version in connection.scalars(select(editions.c.version).where(editions.c.chronicle == old)).all()
    }
    subjects = {}
    for head, version in connection.execute(select(heads)).all():
        if found := re.fullmatch(rf"(labels|ranker|draft \d+) of {re.escape(old)}", head):
            subjects[head] = f"{found[1]} of {new}"
        if found and head.startswith("draft"):
            draft = objects.record(version, dict)
            versions[version] = objects.put_record(
                "drafts", draft | {"frame": draft["frame"] | {"name": new}}
            )
    chronicles.rename(connection, old, new, subjects, versions)


def _rename_reference(root: Path, old: str, new: str) -> None:
    """Its table in the settings fails the check `spelling` until it has the new name too."""
    for file in list((root / "references").rglob("*")):
        if found := re.fullmatch(rf"{re.escape(old)}(\.\w+(\.(gz|bz2|xz|zst|zip))?)", file.name):
            if not (renamed := file.with_name(new + found[1])).exists():
                write_whole(renamed, file.read_bytes())
            if renamed.read_bytes() == file.read_bytes():
                file.unlink()
