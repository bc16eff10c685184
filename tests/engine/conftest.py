import gc

import pytest

YOUNG_OBJECTS = 50_000


@pytest.fixture(autouse=True)
def fewer_collections():
    """These tests set up many games that die young, and collecting garbage as often as usual slows them."""
    thresholds = gc.get_threshold()
    gc.set_threshold(YOUNG_OBJECTS)
    yield
    gc.set_threshold(*thresholds)
