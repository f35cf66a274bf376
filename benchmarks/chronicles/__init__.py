"""Benchmarks of the chronicles and their events. benchmarks/README.md has the commands and figures."""
