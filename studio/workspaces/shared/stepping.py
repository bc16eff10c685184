"""Commands that step through the formations, for any workspace that selects them."""

from collections.abc import Callable
from functools import partial

from engine.model.records import Formation
from studio.document.document import Document
from studio.widgets.commands import Command
from studio.workspaces.shared.force_tree import Ref


def stepping_commands(
    scope: str, document: Document, selected: Callable[[], list[Ref]], select: Callable[[list[Ref]], None]
) -> list[Command]:
    def current() -> tuple[str | None, Formation | None]:
        scenario = document.scenario
        table, id = (selected() or [("", "")])[-1]
        formation = scenario.formations.get(
            scenario.units[id].formation if table == "units" else id if table == "formations" else ""
        )
        country = scenario.countries.get(formation.country if formation else id if table == "countries" else "")
        return country.side if country else next(iter(scenario.sides), None), formation

    def step(by: int) -> None:
        side, formation = current()
        if own := document.scenario.formations_of_side(side or ""):
            select([("formations", own[(own.index(formation) + by) % len(own) if formation in own else min(by, 0)].id)])

    def switch() -> None:
        scenario = document.scenario
        side = current()[0]
        other = next((id for id in scenario.sides if id != side), "")
        firsts = [("formations", formation.id) for formation in scenario.formations_of_side(other)]
        select(
            (firsts + [("countries", country.id) for country in scenario.countries.values() if country.side == other])[
                :1
            ]
        )

    return [
        Command(f"{scope}_next", "Next formation", partial(step, 1), "Ctrl+Down", menu="Tools/8"),
        Command(f"{scope}_previous", "Previous formation", partial(step, -1), "Ctrl+Up", menu="Tools/8"),
        Command(f"{scope}_switch", "The other side", switch, "Ctrl+Tab", menu="Tools/8"),
    ]
