"""Stepping through a player's units and formations."""

from engine.play.views import Counter
from studio.workspaces.play.table import Table


def own_counters(table: Table) -> list[Counter]:
    """Those of the seat whose view is shown, or all for the umpire, in the order of battle."""
    game, view, seat = table.shown, table.view, table.human_to_act or table.eyes
    if game is None or view is None:
        return []
    scenario, known = game.scenario, {one.id: one for one in view.counters() if one.formation}
    formations = {
        id: place
        for place, (id, one) in enumerate(scenario.formations.items())
        if seat is None or one.country in scenario.seats[seat].countries
    }
    own = (known[id] for id, unit in scenario.units.items() if id in known and unit.formation in formations)
    return sorted(own, key=lambda one: formations[one.formation or ""])


def _after(counters: list[Counter], unit: str | None) -> list[Counter]:
    """All of them, starting after one and ending with it."""
    place = next((place + 1 for place, one in enumerate(counters) if one.id == unit), 0)
    return counters[place:] + counters[:place]


def next_ready(table: Table, unit: str | None) -> Counter | None:
    return next((one for one in _after(own_counters(table), unit) if not one.spent), None)


def next_in_formation(table: Table, current: Counter, step: int) -> Counter | None:
    comrades = [one for one in own_counters(table) if one.formation == current.formation]
    return next(iter(_after(comrades[::step], current.id)), None)


def next_formation(table: Table, current: Counter | None) -> Counter | None:
    """The first unit of the next formation by number."""
    leaders = list({one.formation: one for one in reversed(own_counters(table))}.values())[::-1]
    own = next((one.id for one in leaders if current and one.formation == current.formation), None)
    return next(iter(_after(leaders, own)), None)
