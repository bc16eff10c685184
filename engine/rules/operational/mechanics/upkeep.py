"""What happens to a side by itself as its turn begins and ends."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational.mechanics import arrivals, exposure, losses, supply, unit_actions
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_GROUNDED = ("air", "sortie", "carpet")
_ACCUMULATED = ("infantry", "mechanised")


def _clearing(state: OperationalState, cell: int, owner: int) -> int:
    """What a minefield loses."""
    rules = state.settings.movement
    on_it = state.stacks.get(cell, [])
    near = {
        regiment.side
        for at in (cell, *state.terrain.beside(cell))
        for regiment in state.stacks.get(at, ())
        if not regiment.afloat
    }
    if 1 - owner not in near or (on_it and on_it[0].side == owner):
        return 0
    engineers = any("repair" in regiment.kind.abilities and not regiment.afloat for regiment in on_it)
    return rules.mines_contested if owner in near else rules.mines_engineers if engineers else rules.mines_quiet


def _weather_marks(state: OperationalState, side: int) -> Iterator[Event]:
    marks = state.marks
    now = state.now
    for cell, mark in [(cell, mark) for cell, mark in marks.mines.items() if mark[0] == side]:
        mark[1] -= _clearing(state, cell, side)
        if mark[1] <= 0:
            del marks.mines[cell]
            yield state.public("cleared", {"at": state.coordinates(cell)})
    marks.residue = {
        cell: [by, level - (by == side)] for cell, (by, level) in marks.residue.items() if level > (by == side)
    }
    marks.detachments = {
        cell: mark for cell, mark in marks.detachments.items() if mark[0] != side or mark[1] > state.turn
    }
    marks.congestion = {cell: mark for cell, mark in marks.congestion.items() if mark[1] >= state.turn}
    now.placed = [one for one in now.placed if one[0] not in state.countries[side]]
    for fort in (one for one in state.forts.values() if one.side == side):
        fort.steps += losses.count_down(fort.countdowns, 1)
    state.changed()


def _allot(state: OperationalState, side: int) -> None:
    for country in state.countries[side]:
        if country not in state.taking_part:
            continue
        stocks = state.now.stocks[country]
        fresh = state.allotment(country).model_dump(exclude={"supply"})
        fresh["infantry"] = max(fresh["infantry"] + state.armies[side].extra_replacements, 0)
        fresh |= {} if state.good_air else dict.fromkeys(_GROUNDED, 0)
        stocks |= {name: count + stocks[name] * (name in _ACCUMULATED) for name, count in fresh.items()}


def _evolve(state: OperationalState, regiment: Regiment) -> None:
    """It keeps its losses, but never its last step among them."""
    lost = regiment.full_steps - regiment.steps
    kind = state.successor(regiment)
    regiment.kind = kind
    regiment.evolved = True
    regiment.steps = max(regiment.full_steps - lost, 1)
    del regiment.countdowns[regiment.full_steps - regiment.steps :]
    regiment.timed = kind.timed
    regiment.crates = kind.truck.crates if kind.truck else 0
    regiment.bullets, regiment.reserve = (
        min(regiment.bullets, kind.bullets),
        min(regiment.reserve, 2 * kind.most_reserve),
    )
    state.changed()


def would_refit(state: OperationalState, regiment: Regiment) -> bool:
    if regiment.moved or regiment.attacked or not regiment.action or not regiment.kind.capacity or regiment.afloat:
        return False
    return regiment.cell in state.supply[regiment.country] and not state.meets_enemy(
        regiment.cell, regiment.side, forts=False
    )


def refit_gain(state: OperationalState, regiment: Regiment) -> int:
    level = state.allotment(regiment.country).supply * state.armies[regiment.side].supply_percent
    return 2 * (regiment.kind.resupply * state.powers[regiment.country].refit * level // 1_000_000)


def _renew(state: OperationalState, regiment: Regiment, arrived: bool) -> int:
    """Returns how many steps have come back."""
    refits = state.turn > 1 and not arrived and would_refit(state, regiment)
    if refits:
        regiment.reserve = min(regiment.reserve + refit_gain(state, regiment), 2 * regiment.kind.most_reserve)
    returned = losses.count_down(regiment.countdowns, 1 + refits) if regiment.countdowns else 0
    regiment.steps += returned
    regiment.action = regiment.mode in ("land", "amphibious")
    regiment.share = 100
    regiment.supplied = False
    regiment.moved = regiment.skipped = regiment.attacked = regiment.extended = False
    if regiment.afloat or arrived or regiment.cell in state.supply[regiment.country]:
        supply.resupply(state, regiment)
    if regiment.afloat or regiment.mode != "land":
        unit_actions.embark(state, regiment)
    return returned


def open_turn(state: OperationalState, side: int) -> Iterator[Event]:
    now = state.now
    now.rolls[side] = []
    yield from _weather_marks(state, side)
    _allot(state, side)
    arrived = list(arrivals.arrive(state, side))
    for regiment in arrived:
        yield exposure.about(state, "arrive", regiment, {"at": state.coordinates(regiment.cell)})
    for regiment in state.forces[side]:
        if regiment.raised.evolution and not regiment.evolved and regiment.raised.evolution.turn <= state.turn:
            _evolve(state, regiment)
            yield exposure.about(state, "evolve", regiment, {"into": regiment.raised.evolution.into})
    supply.work_out(state, side)
    for regiment in state.forces[side]:
        exposure.prove(state, regiment, [regiment.cell])
        if _renew(state, regiment, regiment in arrived):
            yield exposure.about(state, "recover", regiment, {})
    state.changed()
    cut_off = [regiment for regiment in state.forces[side] if not regiment.supplied]
    facts = {
        "side": state.sides[side],
        "unsupplied": len(cut_off),
        "isolated": sum(regiment.isolated for regiment in cut_off),
    }
    yield state.private("supply", facts, to=state.audience(side))


def close_turn(state: OperationalState, side: int) -> None:
    """Contested hexes change hands, and so do those beside the side's units that no enemy is in or next to."""
    terrain = state.terrain
    gained = set(state.contested)
    for regiment in state.forces[side]:
        regiment.reserve = regiment.banked
        regiment.received = 0
        regiment.spent = 0
        regiment.lift = 0
        regiment.mode = "land" if regiment.mode != "amphibious" else regiment.mode
    owners = state.owners.data
    land = terrain.land.data
    beside = {
        cell
        for regiment in state.forces[side]
        if not regiment.afloat
        for cell in terrain.beside(regiment.cell)
        if owners[cell] != side and land[cell]
    }
    gained |= {cell for cell in beside if state.holder(cell) != 1 - side and not state.meets_enemy(cell, side)}
    state.owners[list(gained)] = side
    state.contested = set()
    state.marks.remnants = {}
    for regiment in state.forces[1 - side] + state.forces[side]:
        regiment.fresh_losses *= regiment.side != side
    state.changed()
