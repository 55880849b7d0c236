import pytest

from proofs.claims import search


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_STEPS", 20_000)
