"""Stepping through a player's units and formations."""

from engine.play.views import Counter
from studio.workspaces.play.table import Table


def own_counters(table: Table) -> list[Counter]:
    """Those of the seat whose view is shown, or all for the umpire, in the order of battle."""
    game = table.shown
    view = table.view
    seat = table.human_to_act or table.viewing_seat
    if game is None or view is None:
        return []
    scenario = game.scenario
    known = {counter.id: counter for counter in view.counters() if counter.formation}
    formations = {
        id: place
        for place, (id, formation) in enumerate(scenario.formations.items())
        if seat is None or formation.country in scenario.seats[seat].countries
    }
    own = (known[id] for id, unit in scenario.units.items() if id in known and unit.formation in formations)
    return sorted(own, key=lambda counter: formations[counter.formation or ""])


def _after(counters: list[Counter], unit: str | None) -> list[Counter]:
    """All of them, starting after one and ending with it."""
    place = next((place + 1 for place, counter in enumerate(counters) if counter.id == unit), 0)
    return counters[place:] + counters[:place]


def next_ready(table: Table, unit: str | None) -> Counter | None:
    return next((counter for counter in _after(own_counters(table), unit) if not counter.spent), None)


def next_in_formation(table: Table, current: Counter, step: int) -> Counter | None:
    comrades = [counter for counter in own_counters(table) if counter.formation == current.formation]
    return next(iter(_after(comrades[::step], current.id)), None)


def next_formation(table: Table, current: Counter | None) -> Counter | None:
    """The first unit of the next formation by number."""
    leaders = list({counter.formation: counter for counter in reversed(own_counters(table))}.values())[::-1]
    own = next((counter.id for counter in leaders if current and counter.formation == current.formation), None)
    return next(iter(_after(leaders, own)), None)
