"""### Write the chronicles for a past period

Press Trigger and fill in the form. Each calendar year that has news gets its own edition, and the current
edition stays as it is. Try **Dry run** first: its report gives the articles, the gaps and the time needed.

Workers share the period month by month. Each task gives way to the nightly run, and Airflow then shows it as
up for reschedule. With little news the shared tasks are skipped. Nothing is published until all is in.

**Triage.** Open the red task: its log names the cause and the remedy. Then clear it with its downstream
tasks, or trigger the same form again. Finished months are not redone.

| Red task | Likely cause |
|---|---|
| `choose_period` | No workspace, a mistake in `chronicle.toml`, or swapped dates. |
| `plan` | No news in the period, or an unknown chronicle. |
| `check_articles` | The articles failed a check. |
| `tokenise`, `sample`, `prepare_stories` | The worker lacked memory, or the disk is full. |
| `index`, `load` | The search server did not answer, or a window's events failed a check. |
| `label`, `rank`, `publish` | One chronicle's reference or edition. The others were published. |
"""

from chronicle.orchestration import backfill_dag

dag = backfill_dag()
