"""Finding the names that no font on this machine can draw. Qt is needed only for those not in Latin letters."""

from collections.abc import Callable

from engine.model.problems import Problem
from engine.model.scenario import Scenario

_AFTER_LATIN = "\u0180"
"""The bundled fonts have the letters before this."""
_NAMED_TABLES = ("labels", "sides", "countries", "formations", "units", "objectives")


def is_drawable(name: str, start_qt: Callable[[], object] = lambda: None) -> bool:
    """Whether some font has every letter of a name. `start_qt` is called if the fonts must be asked."""
    if max(name, default="") < _AFTER_LATIN:
        return True
    start_qt()
    from studio.render.fonts import can_draw  # The command line loads Qt only if it must.

    return can_draw(name)


def font_problems(scenario: Scenario, start_qt: Callable[[], object] = lambda: None) -> list[Problem]:
    """A warning for each name that cannot be drawn. These depend on the machine, so they are never stored."""
    remedy = "Install a font for its script, such as one of Noto's, or rename it."
    problems = []
    for table in _NAMED_TABLES:
        for record in scenario.table(table).values():
            if not is_drawable(record.name, start_qt):
                message = f"No font on this computer has all the letters of “{record.name}”."
                problems.append(Problem("warning", message, remedy, table, record.id, getattr(record, "at", None)))
    return problems
