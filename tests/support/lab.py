"""Tiny battles for the balance lab, and the gestures that set it going."""

import multiprocessing
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.assessed import assessed
from tests.support.makers import saved
from tests.support.sector import DE, US, Sector, at


def race():
    """Each side wins by walking to a town of its own, and both have been told to stay where they are."""
    sector = Sector()
    sector.about(turns=1, title="The race")
    for side, country, start, town, name in ("allies", US, 2, 6, "Northam"), ("axis", DE, 23, 19, "Southam"):
        sector.formation(country, orders={"stance": "stay"})
        sector.add(country, start)
        sector.objective(town)
        id = list(sector.scenario.objectives)[-1]
        sector.amend("objectives", id, name=name, neutral=True)
        sector.goal(side, hold={"objectives": [id]})
    return sector.scenario


def walkover():
    """The allies start on the only objective, which the enemy cannot reach."""
    scenario = race()
    scenario.goals.clear()
    scenario.objectives = {"o0": scenario.objectives["o0"].but(at=at(2), value=999, neutral=False, owner="allies")}
    return scenario


_ASSESSED = {}


def assessment_of(scenario):
    """A scenario's assessment at the widest margin. It is worked out only once in a run."""
    key = saved(scenario)
    if key not in _ASSESSED:
        _ASSESSED[key] = assessed(scenario)
    return _ASSESSED[key]


def assess_from_memory(studio):
    """Press F6, and have the lab answer with the open scenario's `assessment_of`, which saves starting a process."""
    assessment = assessment_of(studio.document.scenario)
    with patch("studio.workspaces.balance.workspace.assess", return_value=assessment):
        studio.keys("F6")
        finish(studio)


def unfold(studio, title, control):
    studio.press("Balance")
    if not control.isVisible():
        studio.press(title)


def use_one_process(studio):
    unfold(studio, "More settings", studio.balance.controls.workers)
    studio.type_in(studio.balance.controls.workers, 1)


def start_assessing(studio, sureness="A glance"):
    use_one_process(studio)
    studio.choose(studio.balance.controls.sureness, sureness)
    studio.keys("F6")
    return studio.balance


def finish(studio):
    studio.wait(lambda: not studio.balance.lab.is_busy)
    return studio.balance


def assess(studio):
    """Assess the open scenario at the widest margin, and return the assessment."""
    start_assessing(studio)
    assessment = finish(studio).knowledge.assessment
    _ASSESSED.setdefault(saved(assessment.matchup.scenario), assessment)
    return assessment


def start_batch(studio, games=12, check=False):
    controls = studio.balance.controls
    use_one_process(studio)
    unfold(studio, "A batch as written", controls.games)
    studio.type_in(controls.games, games)
    if controls.check.isChecked() != check:
        studio.press("Check at another level")
    studio.click(controls.play_batch)
    return studio.balance


def workers():
    """The map's drawing process is a daemon."""
    return [process for process in multiprocessing.active_children() if not process.daemon]


def activate(studio, view, text):
    studio.row(view, text)
    QTest.keyClick(view, Qt.Key.Key_Return)
