"""Reinforcements, and the alert points that release some of them."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.mechanics import exposure
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def entries(state: OperationalState, regiment: Regiment) -> list[int]:
    """Its entry hex, and then any alternate."""
    formation = state.scenario.arriving_with(regiment.formation)
    hexes = (
        [formation.arrival.entry, state.divisions[formation.id].alternate] if formation and formation.arrival else []
    )
    return [state.grid.cell(at) for at in hexes if at is not None and at in state.grid]


def _is_taken(state: OperationalState, cell: int, side: int) -> bool:
    """A hex that the enemy has owned from the start, such as a drop zone, is lost only while he stands in it."""
    return state.holder(cell) == 1 - side or state.owners[cell] == 1 - side != state.ownership.initial[cell]


def arrive(state: OperationalState, side: int) -> Iterator[Regiment]:
    """A unit whose hex is full, or whose hexes are both lost, waits."""
    for regiment in state.regiments.values():
        if regiment.state == "waiting" and regiment.side == side and 0 < regiment.due <= state.turn:
            cell = next((cell for cell in entries(state, regiment) if not _is_taken(state, cell, side)), None)
            if cell is not None and len(state.stacks.get(cell, ())) < state.settings.movement.stacking:
                state.put(regiment, cell)
                if not regiment.afloat:
                    state.owners[cell] = side
                state.changed()
                exposure.prove(state, regiment, [cell])
                yield regiment


def on_alert(state: OperationalState, country: str) -> list[Regiment]:
    """The units that a country's alert points have yet to release, in order."""
    waiting = (
        regiment
        for regiment in state.regiments.values()
        if regiment.country == country and regiment.state == "waiting" and not regiment.due
    )
    return [
        regiment
        for regiment in waiting
        if any(state.divisions[above.id].on_alert for above in state.scenario.chain_of_command(regiment.formation))
    ]


def alert(state: OperationalState, country: str, points: int) -> Iterator[Event]:
    power = state.powers[country]
    before = state.now.alerts.get(country, 0)
    total = state.now.alerts[country] = before + points
    steps, units = (total // each - before // each for each in (power.alert_step, power.alert_unit))
    state.now.stocks[country]["infantry"] += steps
    released = on_alert(state, country)[:units]
    for regiment in released:
        regiment.due = state.turn + 1
    yield state.public("alert", {"country": country, "points": points, "steps": steps, "units": len(released)})
