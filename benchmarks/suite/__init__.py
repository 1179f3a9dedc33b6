"""The asv suite, and the inputs that all benchmarks share."""
