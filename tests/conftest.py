"""The same seeded Hypothesis settings and ``--deep`` as in ``verify/``, whichever folder is run."""

import pytest

import proofs
from verify.conftest import deep, pytest_collection_modifyitems

__all__ = ["deep", "pytest_collection_modifyitems"]


@pytest.fixture(scope="session")
def catalog_outcomes():
    return proofs.verify(proofs.entries())
