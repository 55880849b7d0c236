import pytest

from proofs.evaluate.precision import flint_precision


@pytest.fixture
def precision():
    with flint_precision(256, series_terms=64):
        yield
