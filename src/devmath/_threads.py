"""How many threads a large call may use."""

import operator
import os

from . import _driver


def set_num_threads(count: int) -> None:
    """Limits the threads of each call. Results never depend on the count."""
    if operator.index(count) < 1:
        raise ValueError(f"the number of threads must be at least 1, not {count}")
    _driver.set_thread_limit(count)


def get_num_threads() -> int:
    """The most threads that a call may use."""
    return int(_driver.get_thread_limit())


def _default_count() -> int:
    if own := os.environ.get("DEVMATH_NUM_THREADS", "").strip():
        if not own.isdecimal() or int(own) < 1:
            raise ValueError(f"DEVMATH_NUM_THREADS must be a positive integer, not {own!r}")
        return int(own)
    # OpenMP's variable may list a count per nesting level. It belongs to others, so a bad one is not our error.
    shared = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(int(shared), cores) if shared.isdecimal() and int(shared) else cores


set_num_threads(_default_count())
