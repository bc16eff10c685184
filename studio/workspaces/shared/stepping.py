"""Commands that step through the formations, for any workspace that selects them."""

from collections.abc import Callable
from functools import partial

from engine.model.scenario import Scenario
from studio.document.document import Document
from studio.widgets.commands import Command
from studio.workspaces.shared.refs import Ref, country_of, first_country_of_side, formation_of


def _current_side(scenario: Scenario, selection: list[Ref]) -> str | None:
    """The side of whatever was selected last, or else the first side. A neutral country has none."""
    country = country_of(scenario, selection[-1]) if selection else None
    return country.side if country else next(iter(scenario.sides), None)


def stepping_commands(
    scope: str, document: Document, selected: Callable[[], list[Ref]], select: Callable[[list[Ref]], None]
) -> list[Command]:
    """The commands for one workspace, given how to read its selection and how to set it."""

    def step(by: int) -> None:
        scenario = document.scenario
        selection = selected()
        formations = scenario.formations_of_side(_current_side(scenario, selection) or "")
        if not formations:
            return
        current = formation_of(scenario, selection[-1]) if selection else None
        if current in formations:
            index = (formations.index(current) + by) % len(formations)
        elif by > 0:
            index = 0
        else:
            index = len(formations) - 1
        select([("formations", formations[index].id)])

    def switch_sides() -> None:
        scenario = document.scenario
        side = _current_side(scenario, selected())
        other_side = next((id for id in scenario.sides if id != side), "")
        if formations := scenario.formations_of_side(other_side):
            select([("formations", formations[0].id)])
        else:
            select(first_country_of_side(scenario, other_side))

    return [
        Command(f"{scope}_next", "Next formation", partial(step, 1), "Ctrl+Down", menu="Tools/8"),
        Command(f"{scope}_previous", "Previous formation", partial(step, -1), "Ctrl+Up", menu="Tools/8"),
        Command(f"{scope}_switch", "The other side", switch_sides, "Ctrl+Tab", menu="Tools/8"),
    ]
