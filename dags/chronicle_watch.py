"""### Report a late edition or a failing or silent source

Airflow runs this every hour. Each condition is sent once: to the DAG file's `notifier`, and to the webhook
in `CHRONICLE_ALERT_URL`. With neither, it is logged, and shown on Chronicle's overview. `[alerts]` in
`chronicle.toml` sets the limits.

**Triage.** A green run may have sent alerts: its log lists them. A red one means that alerts are not
getting out, because the notifier refused or the workspace cannot be opened. The next run tries again.
"""

from chronicle.orchestration import watch_dag

dag = watch_dag()
