"""What happens to a side by itself as its turn begins and ends."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.operational import arrivals, deeds, exposure, losses, supply
from engine.rules.operational.battle import Battle
from engine.rules.operational.regiments import Regiment

_GROUNDED = ("air", "sortie", "carpet")
_ACCUMULATED = ("infantry", "mechanised")


def _clearing(battle: Battle, cell: int, owner: int) -> int:
    """What a minefield loses."""
    rules, on_it = battle.settings.movement, battle.stacks.get(cell, [])
    near = {
        one.side for at in (cell, *battle.terrain.beside(cell)) for one in battle.stacks.get(at, ()) if not one.afloat
    }
    if 1 - owner not in near or (on_it and on_it[0].side == owner):
        return 0
    engineers = any("repair" in one.kind.abilities and not one.afloat for one in on_it)
    return rules.mines_contested if owner in near else rules.mines_engineers if engineers else rules.mines_quiet


def _weather_marks(battle: Battle, side: int) -> Iterator[Event]:
    marks, now = battle.marks, battle.now
    for cell, mark in [(cell, mark) for cell, mark in marks.mines.items() if mark[0] == side]:
        mark[1] -= _clearing(battle, cell, side)
        if mark[1] <= 0:
            del marks.mines[cell]
            yield battle.public("cleared", {"at": battle.coordinates(cell)})
    marks.residue = {
        cell: [by, level - (by == side)] for cell, (by, level) in marks.residue.items() if level > (by == side)
    }
    marks.detachments = {
        cell: mark for cell, mark in marks.detachments.items() if mark[0] != side or mark[1] > battle.turn
    }
    marks.congestion = {cell: mark for cell, mark in marks.congestion.items() if mark[1] >= battle.turn}
    now.placed = [one for one in now.placed if one[0] not in battle.countries[side]]
    for fort in (one for one in battle.forts.values() if one.side == side):
        fort.steps += losses.count_down(fort.countdowns, 1)
    battle.changed()


def _allot(battle: Battle, side: int) -> None:
    for country in battle.countries[side]:
        if country not in battle.taking_part:
            continue
        stocks, fresh = battle.now.stocks[country], battle.allotment(country).model_dump(exclude={"supply"})
        fresh["infantry"] = max(fresh["infantry"] + battle.armies[side].extra_replacements, 0)
        fresh |= {} if battle.good_air else dict.fromkeys(_GROUNDED, 0)
        stocks |= {name: count + stocks[name] * (name in _ACCUMULATED) for name, count in fresh.items()}


def _evolve(battle: Battle, regiment: Regiment) -> None:
    """It keeps its losses, but never its last step among them."""
    lost, kind = regiment.full_steps - regiment.steps, battle.successor(regiment)
    regiment.kind, regiment.evolved = kind, True
    regiment.steps = max(regiment.full_steps - lost, 1)
    del regiment.countdowns[regiment.full_steps - regiment.steps :]
    regiment.timed, regiment.crates = kind.timed, kind.truck.crates if kind.truck else 0
    regiment.bullets, regiment.reserve = (
        min(regiment.bullets, kind.bullets),
        min(regiment.reserve, 2 * kind.most_reserve),
    )
    battle.changed()


def would_refit(battle: Battle, regiment: Regiment) -> bool:
    if regiment.moved or regiment.attacked or not regiment.action or not regiment.kind.capacity or regiment.afloat:
        return False
    return regiment.cell in battle.supply[regiment.country] and not battle.meets_enemy(
        regiment.cell, regiment.side, forts=False
    )


def refit_gain(battle: Battle, regiment: Regiment) -> int:
    level = battle.allotment(regiment.country).supply * battle.armies[regiment.side].supply_percent
    return 2 * (regiment.kind.resupply * battle.powers[regiment.country].refit * level // 1_000_000)


def _renew(battle: Battle, one: Regiment, arrived: bool) -> int:
    """Returns how many steps have come back."""
    refits = battle.turn > 1 and not arrived and would_refit(battle, one)
    if refits:
        one.reserve = min(one.reserve + refit_gain(battle, one), 2 * one.kind.most_reserve)
    returned = losses.count_down(one.countdowns, 1 + refits) if one.countdowns else 0
    one.steps += returned
    one.action, one.share, one.supplied = one.mode in ("land", "amphibious"), 100, False
    one.moved = one.skipped = one.attacked = one.extended = False
    if one.afloat or arrived or one.cell in battle.supply[one.country]:
        supply.resupply(battle, one)
    if one.afloat or one.mode != "land":
        deeds.embark(battle, one)
    return returned


def open_turn(battle: Battle, side: int) -> Iterator[Event]:
    now = battle.now
    now.rolls[side] = []
    yield from _weather_marks(battle, side)
    _allot(battle, side)
    arrived = list(arrivals.arrive(battle, side))
    for one in arrived:
        yield exposure.about(battle, "arrive", one, {"at": battle.coordinates(one.cell)})
    for one in battle.forces[side]:
        if one.raised.evolution and not one.evolved and one.raised.evolution.turn <= battle.turn:
            _evolve(battle, one)
            yield exposure.about(battle, "evolve", one, {"into": one.raised.evolution.into})
    supply.work_out(battle, side)
    for one in battle.forces[side]:
        exposure.prove(battle, one, [one.cell])
        if _renew(battle, one, one in arrived):
            yield exposure.about(battle, "recover", one, {})
    battle.changed()
    cut_off = [one for one in battle.forces[side] if not one.supplied]
    facts = {"side": battle.sides[side], "unsupplied": len(cut_off), "isolated": sum(one.isolated for one in cut_off)}
    yield battle.private("supply", facts, to=battle.audience(side))


def close_turn(battle: Battle, side: int) -> None:
    """Contested hexes change hands, and so do those beside the side's units that no enemy is in or next to."""
    terrain, gained = battle.terrain, set(battle.contested)
    for one in battle.forces[side]:
        one.reserve, one.received, one.spent, one.lift = one.banked, 0, 0, 0
        one.mode = "land" if one.mode != "amphibious" else one.mode
    owners, land = battle.owners.data, terrain.land.data
    beside = {
        cell
        for one in battle.forces[side]
        if not one.afloat
        for cell in terrain.beside(one.cell)
        if owners[cell] != side and land[cell]
    }
    gained |= {cell for cell in beside if battle.holder(cell) != 1 - side and not battle.meets_enemy(cell, side)}
    battle.owners[list(gained)] = side
    battle.contested, battle.marks.remnants = set(), {}
    for one in battle.forces[1 - side] + battle.forces[side]:
        one.fresh_losses *= one.side != side
    battle.changed()
