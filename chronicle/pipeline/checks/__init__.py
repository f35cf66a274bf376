"""Data checks, run by Great Expectations. `suites` has what is expected, and `gates` applies it."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from chronicle.store.checks import Outcome, Severity

EXAMPLES_SHOWN = 3
Rows = Iterable[tuple[str, object]]


@dataclass(frozen=True)
class Check:
    """One expectation about a column of values. `subjects` describes each value, for the message."""

    name: str
    severity: Severity
    expected: str
    remedy: str
    subjects: Sequence[str]
    values: Sequence[object]
    expectation: str
    arguments: Mapping[str, object]


@dataclass(frozen=True)
class Expect:
    name: str
    severity: Severity
    expected: str
    remedy: str

    def between(self, rows: Rows, least: float | None = None, most: float | None = None) -> Check:
        return self._check(rows, "ExpectColumnValuesToBeBetween", min_value=least, max_value=most)

    def true(self, rows: Rows) -> Check:
        return self._check(rows, "ExpectColumnValuesToBeInSet", value_set=[True])

    def unique(self, rows: Rows) -> Check:
        return self._check(rows, "ExpectColumnValuesToBeUnique")

    def _check(self, rows: Rows, expectation: str, **arguments: object) -> Check:
        pairs = list(rows)
        subjects, values = [subject for subject, _ in pairs], [value for _, value in pairs]
        return Check(
            self.name, self.severity, self.expected, self.remedy, subjects, values, expectation, arguments
        )


def error(name: str, expected: str, remedy: str) -> Expect:
    """A broken invariant, which stops the publication."""
    return Expect(name, "error", expected, remedy)


def warning(name: str, expected: str, remedy: str) -> Expect:
    return Expect(name, "warning", expected, remedy)


def validate(suite: str, subject: str, checks: Sequence[Check]) -> list[Outcome]:
    outcomes = []
    for check in checks:
        faults = _faults(check) if check.values else []
        found = "; ".join(check.subjects[row] for row in faults[:EXAMPLES_SHOWN]) or "that"
        if len(faults) > EXAMPLES_SHOWN:
            found += f"; and {len(faults) - EXAMPLES_SHOWN} more"
        outcomes.append(
            Outcome(
                suite, subject, check.name, check.severity, check.expected, found, check.remedy, not faults
            )
        )
    return outcomes


@cache
def _batch_definition() -> Any:
    os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")
    logging.getLogger("great_expectations").setLevel(logging.WARNING)  # Or it fills each task's log.
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    for name in [each for each in logging.root.manager.loggerDict if each.startswith("great_expectations.")]:
        logging.getLogger(name).setLevel(logging.NOTSET)  # Some of its modules set a level of their own.
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("chronicle").add_dataframe_asset("values")
    return asset.add_batch_definition_whole_dataframe("all")


def _faults(check: Check) -> list[int]:
    definition = _batch_definition()
    import pandas as pd
    from great_expectations import expectations

    expectation = getattr(expectations, check.expectation)(column="value", **check.arguments)
    batch = definition.get_batch({"dataframe": pd.DataFrame({"value": list(check.values)})})
    result = batch.validate(expectation, result_format="COMPLETE")
    if "unexpected_index_list" not in result.result:
        raise RuntimeError(f"Great Expectations could not run {check.name}: {result.exception_info}")
    return list(result.result["unexpected_index_list"])
