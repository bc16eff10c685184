import gc
import random

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.support.driver import Driver
from tests.support.makers import blank


@pytest.fixture
def studio(qtbot):
    """The real window, on its start page. The seeds that it makes up are the same in every run."""
    random.seed(1)
    driver = Driver(qtbot)
    yield driver
    driver.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.freeze()  # what has outlived one window need not be searched after every other


@pytest.fixture
def painter(studio):
    """The real window, on a small blank map."""
    studio.open(blank(14, 10))
    return studio
