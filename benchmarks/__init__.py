"""Benchmarks: the asv suites are the bench_* modules, and the others are commands."""
