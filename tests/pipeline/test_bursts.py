"""However days arrive, the stored bursts are those of the same model run at once."""

from datetime import date
from random import Random

import pytest

from chronicle.core.records import Period
from chronicle.method.bursts import DayCounts, detect
from chronicle.pipeline.stages import bursts
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.bursts import update_bursts
from chronicle.pipeline.stages.ingest import ingest
from chronicle.store import articles
from chronicle.store.progress import request
from tests.pipeline.world import news

PERIOD = Period(date(2021, 1, 20), date(2021, 3, 4))
DAYS = list(PERIOD)
SETTINGS = {"filter": True, "window_days": 6, "lag_days": 2, "min_history_days": 3}


def arrive(world, days):
    world.configure(bursts=SETTINGS)
    world.deliver(days[0], news(days))
    with world.open() as workspace:
        ingest(workspace)
        request(workspace.database, PERIOD)
        analyse(workspace, PERIOD.last)
        return update_bursts(workspace)


@pytest.mark.parametrize(
    "batches",
    [
        pytest.param([[day] for day in DAYS], id="day by day"),
        pytest.param([Random(0).sample(DAYS, len(DAYS))[i::9] for i in range(9)], id="out of order"),
        pytest.param([DAYS[4:], DAYS[:4]], id="late days reach the next month through the state"),
        pytest.param([DAYS[12:], DAYS[:11]], id="a month ends without news"),
    ],
)
def test_stored_bursts_equal_one_run_over_all_days(empty, batches):
    for days in batches:
        arrive(empty, days)
    with empty.open() as workspace:
        assert update_bursts(workspace) == 0
        stored, leads = bursts.read_bursts(workspace.database, PERIOD), {}
        for each in articles.read_analyses(workspace.database, PERIOD):
            if each.is_original:
                leads.setdefault(each.day, []).append(each.lead.split())
        counts = {day: DayCounts.of(each) for day, each in leads.items()}
        expected, _ = detect(PERIOD, counts, {}, workspace.settings.bursts)
    assert stored == {day: expected[day] for day in leads}
    filtered = sum(not expected[day].passes(lead) for day in leads for lead in leads[day])
    assert 0 < empty.status().articles.filtered == filtered


def test_a_new_day_reopens_only_the_days_within_its_lag(empty):
    arrive(empty, DAYS[:-1])
    assert arrive(empty, DAYS[-1:]) == 1 + SETTINGS["lag_days"]
