"""### Refresh the chronicles from one day of news

Reads the new articles, updates the event model, and publishes a new edition of each chronicle in the
workspace named by `CHRONICLE_WORKSPACE`.

**Which day.** The param `day`. Without it, a run dated D processes the day before D, in the workspace's
time zone. A run also catches up on any nights missed before it.

**Triage.** The last good edition stays up through any failure, and later nights run regardless. Open the
red task: the error in its log names the cause and the remedy. Then clear that task in Airflow, with its
downstream tasks. Any task can be run again safely.

| Red task | Likely cause |
|---|---|
| `choose_day` | No workspace, a mistake in `chronicle.toml`, or a day in the future. |
| `check_articles` | The usual sources delivered nothing. Mend the feeds, or put the news in `inbox/`. |
| `index` | The search server did not answer, even after retries. |
| `label`, `rank`, `publish` | One chronicle's reference or edition. The others were published. |
| `check_model` | The event model broke an invariant. Nothing was published. |
| `send_digest` | An address in `CHRONICLE_DIGEST_URLS` refused it. The editions are up. |

`chronicle status` lists the failed checks. To go on despite one: `chronicle accept CHECK_ID --reason TEXT`.
"""

from chronicle.orchestration import nightly_dag

dag = nightly_dag()
