"""Replay the checks over a clean year of real news, and list the alarms that they raise.

    python benchmarks/false_alarms.py FOLDER YEAR [--nights 14]

FOLDER has news/ and reference/. The year's last nights are run in full. For the earlier ones, which are
backfilled, the checks on articles, sources and events are replayed night by night.
"""

import argparse
import logging
import tempfile
import time
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import chronicle
from chronicle.core.records import Period
from chronicle.pipeline.alerts import silent_sources
from chronicle.pipeline.checks.gates import check_articles, check_model
from chronicle.pipeline.stages import snapshots
from chronicle.pipeline.workspace import Workspace
from chronicle.store import checks, tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("year", type=int)
    parser.add_argument("--nights", type=int, default=14)
    parser.add_argument("--reference", default="", help="One file of reference/. By default all.")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    year = Period(date(arguments.year, 1, 1), date(arguments.year, 12, 31))
    built = Period(year.first, year.last - timedelta(arguments.nights))

    with tempfile.TemporaryDirectory() as root:
        references = arguments.folder / "reference" / arguments.reference
        chronicle.init(root, news=arguments.folder / "news", references=references)
        start = time.process_time()
        plan = chronicle.backfill(root, built.first, built.last)
        took = time.process_time() - start
        print(f"Backfill of {plan.pending:,} articles: {took:.0f} s of CPU, estimated {plan.seconds:.0f} s")

        silences = {}
        with Workspace(root) as workspace:
            before_news = {day for gap in plan.gaps if gap.first == year.first for day in gap}
            for day in sorted(set(year) - before_news):
                with suppress(chronicle.CheckFailedError):
                    if day in built:
                        check_articles(workspace, Period(day, day), is_night=True)
                        check_model(workspace, workspace.database.head(snapshots.HEAD), Period(day, day))
                    else:
                        chronicle.update(root, day)
                silences |= {alert.key: alert for alert in silent_sources(workspace, day)}
            subjects = {row.subject for row in workspace.database.rows(tables.checks.select())}
            outcomes = checks.on(workspace.database, subjects)

    nightly = [each for each in outcomes if " to " not in each.subject]
    failed = [each for each in nightly if not each.passed]
    alarms = Counter(each.name for each in failed)
    print(f"\n{'check':20}{'severity':10}{'runs':>6}{'alarms':>8}")
    for (name, severity), runs in sorted(Counter((each.name, each.severity) for each in nightly).items()):
        print(f"{name:20}{severity:10}{runs:6}{alarms[name]:8}")
    print(f"{'silent source':20}{'alert':10}{len(list(year)):6}{len(silences):8}\n")
    for line in [
        *(f"{each.name}: {each.found}" for each in failed),
        *(each.title for each in silences.values()),
    ]:
        print(line)


if __name__ == "__main__":
    main()
