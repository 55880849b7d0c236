"""Hypothesis is seeded, and draws twenty times as many examples under ``pytest --deep``."""

import pytest
from hypothesis import HealthCheck, settings

DEPTH = 20

_DEEPENED = pytest.StashKey[bool]()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def deep(request):
    return request.config.getoption("--deep", default=False)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--deep", default=False) or _DEEPENED in config.stash:
        return
    config.stash[_DEEPENED] = True
    # A profile would not reach the tests that set their own max_examples.
    for test in {getattr(item, "function", None) for item in items}:
        if own := getattr(test, "_hypothesis_internal_use_settings", None):
            test._hypothesis_internal_use_settings = settings(own, max_examples=own.max_examples * DEPTH)
