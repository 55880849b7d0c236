"""The same seeded Hypothesis settings and ``--deep`` as in ``verify/``, whichever folder is run."""

from verify.conftest import deep, pytest_collection_modifyitems

__all__ = ["deep", "pytest_collection_modifyitems"]
