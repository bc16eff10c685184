"""Reinforcements, and the alert points that release some of them."""

from engine.play.events import Event
from engine.rules.operational.mechanics import exposure
from engine.rules.operational.schema.events import AlertFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def entry_cells(state: OperationalState, regiment: Regiment) -> list[int]:
    """A reinforcement's entry hex, and then any alternate."""
    formation = state.scenario.arriving_with(regiment.formation)
    if formation is None or formation.arrival is None:
        return []
    hexes = state.special.arrivals.planned_entry(formation.id), state.divisions[formation.id].alternate
    return [state.grid.cell(at) for at in hexes if at is not None and at in state.grid]


def first_entry_cell(state: OperationalState, regiment: Regiment) -> int | None:
    """Where a reinforcement is meant to come on, if anywhere."""
    cells = entry_cells(state, regiment)
    return cells[0] if cells else None


def _is_taken(state: OperationalState, cell: int, side: int) -> bool:
    """Whether the enemy has closed an entry hex.

    One that he has owned from the start, such as a drop zone, is closed only while he stands in it.
    """
    enemy = 1 - side
    captured = state.owners[cell] == enemy and state.ownership.initial[cell] != enemy
    return bool(captured) or state.holder(cell) == enemy


def arrive(state: OperationalState, side: int) -> list[Regiment]:
    """Bring on the units that are due, and list them.

    One waits if it is delayed, its entry is yet to be chosen, its hex is full, or its hexes are both lost.
    """
    arrived = []
    for regiment in state.regiments.values():
        if regiment.status != "waiting" or regiment.side != side or not 0 < regiment.arrival_turn <= state.turn:
            continue
        if state.special.arrivals.entry(regiment.formation) is None:
            continue
        open_cells = [cell for cell in entry_cells(state, regiment) if not _is_taken(state, cell, side)]
        if not open_cells:
            continue
        cell = open_cells[0]
        if len(state.stacks.at(cell)) >= state.settings.movement.stacking:
            continue
        if not regiment.afloat:
            state.owners[cell] = side
        state.bring_on(regiment, cell)
        exposure.reveal(state, regiment, [cell])
        arrived.append(regiment)
    return arrived


def on_alert(state: OperationalState, country: str) -> list[Regiment]:
    """The units that a country's alert points have yet to release, in order."""
    unreleased = (
        regiment
        for regiment in state.regiments.values()
        if regiment.country == country and regiment.status == "waiting" and not regiment.arrival_turn
    )
    return [
        regiment
        for regiment in unreleased
        if any(state.divisions[above.id].on_alert for above in state.scenario.chain_of_command(regiment.formation))
    ]


def _release(state: OperationalState, regiment: Regiment) -> None:
    """Make a unit due next turn, when any delay is rolled for and any entry chosen."""
    regiment.arrival_turn = state.turn + 1
    arrivals = state.special.arrivals
    head = state.scenario.arriving_with(regiment.formation)
    if head and head.id in arrivals.uncertain and head.id not in arrivals.released:
        arrivals.released.append(head.id)


def alert(state: OperationalState, country: str, points: int) -> Event:
    """Give a country alert points, and the replacements and units that its new total has earned."""
    rules = state.country_rules[country]
    before = state.now.alert_points.get(country, 0)
    total = before + points
    state.now.alert_points[country] = total
    steps = total // rules.alert_step - before // rules.alert_step
    units = total // rules.alert_unit - before // rules.alert_unit
    state.now.stocks[country]["infantry"] += steps
    released = on_alert(state, country)[:units]
    for regiment in released:
        _release(state, regiment)
    return state.public("alert", AlertFacts(country=country, points=points, steps=steps, units=len(released)))
