"""### Poll the feeds and store what is new

Feeds keep only their latest items, so this runs every hour. It polls each source under `[news]` in the
workspace's `chronicle.toml`, and the nightly DAG makes chronicles of what it stored. Without sources it does
nothing.

**Triage.** One dead feed leaves the task green. It shows on Chronicle's overview, and the watch raises an
alert if it keeps failing. A red task means that no source answered, even after retries: check the network.
There is nothing to clear in Airflow: the next hour tries again.

`chronicle sources` shows each source's last poll, its error, and the times when news may have been missed.
"""

from chronicle.orchestration import collect_dag

dag = collect_dag()
