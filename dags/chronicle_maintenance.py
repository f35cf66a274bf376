"""### Verify the workspace, back it up, prune it and refresh the topics

Airflow runs this every Sunday at noon. `chronicle maintain` does the same.

It deletes superseded model files, run reports and task logs that are older than `retention_days`. It never
deletes articles, editions, event ids or accepted checks.

**Triage.** The editions stay up through any failure, and nothing is deleted unless `verify` passes.

| Red task | Likely cause |
|---|---|
| `verify` | Damage. For the model, run `chronicle refit`; for the store or an edition, restore a backup. |
| `prune` | No room for the backup. |
| `refresh_topics` | The resampled events failed a check. |
| `label`, `rank`, `publish` | One chronicle's reference or edition. The others were published. |
"""

from chronicle.orchestration import maintenance_dag

dag = maintenance_dag()
