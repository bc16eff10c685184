"""What happens to a side by itself as its turn begins and ends."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.mechanics import arrivals, evolution, exposure, losses, sources, supply, unit_actions
from engine.rules.operational.schema.events import ArrivalFacts, ClearedFacts, SupplyFacts, UnitFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.marks import HEAVY_RESIDUE, LIGHT_RESIDUE, Mines, Residue
from engine.rules.operational.state.units import Regiment

FLYING_STOCKS = ("air", "sortie", "carpet")
_ACCUMULATED_STOCKS = ("infantry", "mechanised")


def _mines_cleared(state: OperationalState, cell: int, owner: int) -> int:
    """How much of its value a minefield loses to the enemy's units in it and around it."""
    rules = state.settings.movement
    stack = state.stacks.at(cell)
    sides_near = {
        regiment.side
        for near in (cell, *state.terrain.beside(cell))
        for regiment in state.stacks.at(near)
        if not regiment.afloat
    }
    if 1 - owner not in sides_near or (stack and stack[0].side == owner):
        return 0
    if owner in sides_near:
        return rules.mines_contested
    has_engineers = any("repair" in regiment.kind.abilities and not regiment.afloat for regiment in stack)
    return rules.mines_engineers if has_engineers else rules.mines_quiet


def _clear_mines(state: OperationalState, side: int) -> Iterator[Event]:
    """Wear down a side's minefields."""
    for cell, mines in list(state.marks.mines.items()):
        if mines.side != side:
            continue
        value = mines.value - _mines_cleared(state, cell, side)
        if value > 0:
            state.marks.mines[cell] = Mines(side, value)
        else:
            del state.marks.mines[cell]
            yield state.public("cleared", ClearedFacts(at=state.coordinates(cell)))


def _age_marks(state: OperationalState, side: int) -> None:
    """Lighten the residue that a side has made, and remove whatever else has had its time."""
    marks = state.marks
    for cell, residue in list(marks.residue.items()):
        if residue.side != side:
            continue
        if residue.level == HEAVY_RESIDUE:
            marks.residue[cell] = Residue(side, LIGHT_RESIDUE)
        else:
            del marks.residue[cell]
    marks.detachments = {
        cell: detachment
        for cell, detachment in marks.detachments.items()
        if detachment.side != side or detachment.removal_turn > state.turn
    }
    marks.congestion = {
        cell: congestion for cell, congestion in marks.congestion.items() if congestion.last_turn >= state.turn
    }
    state.now.placed = [placement for placement in state.now.placed if placement.country not in state.countries[side]]


def _repair_forts(state: OperationalState, side: int) -> None:
    for fort in state.forts.values():
        if fort.side == side:
            fort.steps += losses.count_down(fort.countdowns, 1)


def _allot(state: OperationalState, side: int) -> None:
    """Give each of a side's countries this turn's replacements, transport and assets."""
    for country in state.countries[side]:
        if country not in state.taking_part:
            continue
        stocks = state.now.stocks[country]
        fresh = state.allotment(country).stocks()
        fresh["infantry"] = max(fresh["infantry"] + state.side_rules[side].extra_replacements, 0)
        if not state.good_air:
            fresh |= dict.fromkeys(FLYING_STOCKS, 0)
        for name in _ACCUMULATED_STOCKS:
            fresh[name] += stocks[name]
        state.now.stocks[country] = fresh


def would_refit(state: OperationalState, regiment: Regiment) -> bool:
    """Whether a unit has rested in supply and away from the enemy, and so refits as its next turn begins."""
    rested = regiment.has_action and not regiment.moved and not regiment.was_attacked
    if not rested or not regiment.kind.capacity or regiment.afloat:
        return False
    in_supply = regiment.cell in state.supply[regiment.country]
    return in_supply and not state.meets_enemy(regiment.cell, regiment.side, forts=False)


def refitted_reserve(state: OperationalState, regiment: Regiment, reserve: int) -> int:
    """What a refit makes of a unit's reserve."""
    gain = supply.scaled_by_supply(state, regiment, state.country_rules[regiment.country].refit)
    return min(reserve + gain, 2 * regiment.kind.most_reserve)


def _ready(state: OperationalState, regiment: Regiment, just_arrived: bool) -> int:
    """Make a unit ready for its turn, and say how many of its steps have come back."""
    refits = state.turn > 1 and not just_arrived and would_refit(state, regiment)
    if refits:
        regiment.reserve = refitted_reserve(state, regiment, regiment.reserve)
    # A refit brings lost steps back twice as fast.
    returned = losses.count_down(regiment.countdowns, 2 if refits else 1)
    regiment.steps += returned
    # A unit that arrives on trucks or a train has spent its action on boarding.
    regiment.has_action = regiment.mode in ("land", "amphibious")
    regiment.movement_percent = 100
    regiment.supplied = False
    regiment.moved = False
    regiment.skipped = False
    regiment.was_attacked = False
    regiment.extended = False
    if regiment.afloat or just_arrived or regiment.cell in state.supply[regiment.country]:
        supply.resupply(state, regiment)
    if regiment.is_carried:
        unit_actions.give_transport_ops(state, regiment)
    return returned


def _supply_event(state: OperationalState, side: int) -> Event:
    unsupplied = [regiment for regiment in state.forces[side] if not regiment.supplied]
    isolated = sum(regiment.isolated for regiment in unsupplied)
    facts = SupplyFacts(side=state.sides[side], unsupplied=len(unsupplied), isolated=isolated)
    return state.private("supply", facts, to=state.audience(side))


def open_turn(state: OperationalState, side: int) -> Iterator[Event]:
    """Do all that comes before a side's first order."""
    state.now.latest_rolls[side] = []
    yield from _clear_mines(state, side)
    _age_marks(state, side)
    _repair_forts(state, side)
    state.changed()
    _allot(state, side)
    arrived = arrivals.arrive(state, side)
    for regiment in arrived:
        arrival = ArrivalFacts(unit=regiment.id, at=state.coordinates(regiment.cell))
        yield exposure.unit_event(state, "arrive", regiment, arrival)
    yield from evolution.evolve_units(state, side)
    workings = sources.workings(state, side)
    sources.develop(state, side)
    supply.work_out(state, side)
    yield from sources.news(state, side, workings)
    newcomers = set(arrived)
    for regiment in state.forces[side]:
        exposure.reveal(state, regiment, [regiment.cell])
        steps_returned = _ready(state, regiment, just_arrived=regiment in newcomers)
        if steps_returned:
            yield exposure.unit_event(state, "recover", regiment, UnitFacts(unit=regiment.id))
    state.changed()
    yield _supply_event(state, side)


def _cells_gained(state: OperationalState, side: int) -> set[int]:
    """The contested cells, and those beside the side's units that no enemy is in or next to.

    A unit that is still concealed gains none, or the front would give it away.
    """
    # Single cells are several times as quick to read through a memoryview.
    owners = state.owners.data
    land = state.terrain.land.data
    bordering = {
        cell
        for regiment in state.forces[side]
        if not regiment.afloat and not regiment.concealed
        for cell in state.terrain.beside(regiment.cell)
        if owners[cell] != side and land[cell]
    }
    unopposed = {cell for cell in bordering if state.holder(cell) != 1 - side and not state.meets_enemy(cell, side)}
    return state.contested | unopposed


def close_turn(state: OperationalState, side: int) -> None:
    """End a side's turn. Its units save their OPs and leave their trucks and trains, and hexes change hands."""
    for regiment in state.forces[side]:
        regiment.reserve = regiment.closing_reserve
        regiment.received = 0
        regiment.spent = 0
        regiment.transport_ops = 0
        regiment.fresh_losses = 0
        if regiment.mode != "amphibious":
            regiment.mode = "land"
    state.owners[list(_cells_gained(state, side))] = side
    state.contested = set()
    state.marks.remnants = {}
    state.changed()
