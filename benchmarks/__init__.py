"""Benchmark commands. The asv suite is in `suite`."""
