"""The table of stages, the runner, nights and backfills, checks and publishing."""
