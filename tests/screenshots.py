"""Takes the manual's pictures again: `python -m pytest tests/screenshots.py`. The test run leaves it out."""

import pytest
from PySide6.QtTest import QTest

import engine
from tests.support.driver import Driver
from tests.support.makers import ROOT
from tests.support.tutorial import follow


@pytest.fixture
def studio(qtbot):
    driver = Driver(qtbot, (1400, 880))
    yield driver
    driver.close()


def take(studio, name):
    studio.problems()
    QTest.qWait(1500)
    assert studio.window.grab().save(str(ROOT / f"docs/pictures/{name}.png"), quality=0)


def test_the_first_screen(studio):
    scenario = engine.load("example:sorelle-crossing")
    studio.open(scenario)
    studio.press("Deploy")
    studio.row(studio.deploy.tree, next(iter(scenario.formations.values())).title)
    studio.document.camera.fit(least=0.55)
    take(studio, "studio")


def test_the_tutorial(studio, tmp_path):
    follow(studio, tmp_path, after=lambda step: take(studio, step))
