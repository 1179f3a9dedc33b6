import pytest
from hypothesis import settings

import devmath

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def four_threads():
    before = devmath.get_num_threads()
    devmath.set_num_threads(4)
    yield
    devmath.set_num_threads(before)
