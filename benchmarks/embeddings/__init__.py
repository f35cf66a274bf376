"""The benchmarks of `when`, `similar` and `link`. benchmarks/README.md has the figures."""
