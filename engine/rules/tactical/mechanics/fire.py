"""Resolving direct, reaction, indirect and smoke fire."""

from collections.abc import Iterable, Iterator

from engine.grid.hexes import opposite
from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.mechanics.gunnery import Shots, Volley, reaction, reaction_range
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.losses import PendingLosses
from engine.rules.tactical.mechanics.missions import Mission, Screen, shell_chance
from engine.rules.tactical.mechanics.smoke import pop_smoke
from engine.rules.tactical.schema.options import Aspect
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit


def roll_shots(
    state: TacticalState, shots: Shots, number: int, toll: PendingLosses, distance: int, aspect: Aspect
) -> Data:
    """Fire up to `number` shots, until nothing is left that they can harm.

    Each roll is recorded as [hit roll] or, for a hit, [hit roll, kill chance, kill roll]. Low rolls succeed.
    """
    rolls = []
    share = state.dice.share
    left = toll.left
    for _ in range(number):
        kit, chance = shots.kills[0] if left[shots.kills[0][0]] else shots.kills[-1]
        if not left[kit]:
            break
        if (aim := share()) < shots.hit:
            luck = share()
            rolls.append([round(aim * 1e4) / 1e4, round(chance, 4), round(luck * 1e4) / 1e4])
            if luck < chance or shots.weapon.hard_at(distance):
                toll.hit(kit, aspect, luck < chance)
        else:
            rolls.append([round(aim * 1e4) / 1e4])
    return {"weapon": shots.weapon.name, "basic": shots.basic, "hit": round(shots.hit, 4), "rolls": rolls}


def note_fire(
    state: TacticalState, firer: TacticalUnit, racks: Iterable[int], distance: int, spends: bool = True
) -> None:
    """Check each weapon's ammunition, and remember the range if a main gun fired."""
    settings = state.settings
    for rack in dict.fromkeys(racks):
        if spends and not settings.simple_ammunition:
            firer.ammunition[rack] -= state.dice.chance(settings.supply.depletion / 100)
        if rack % 2 == 0:
            firer.gun_fired = True
            firer.last_range = distance


def _pay(state: TacticalState, firer: TacticalUnit, cell: int, rate: int) -> int:
    """Turn to the target and pay for a volley. A fraction of a point is rounded up as often as its size."""
    turning = "facing_critical" in firer.traits and not state.field.in_front(firer, cell)
    whole, fraction = divmod(firer.mover.speed, rate)
    cost = 0
    for _ in range(1 + turning):
        cost += whole + bool(fraction and state.dice.roll(rate) <= fraction)
    firer.points = max(0, firer.points - cost)
    firer.volleys += 1
    firer.facing = state.field.bearing(firer.cell, cell)
    return cost


def fire_volley(
    state: TacticalState, firer: TacticalUnit, target: TacticalUnit, volley: Volley, auto: bool
) -> Iterator[Event]:
    yield from reveal(state, state.stacks[firer.cell])
    state.chronicle.engage([firer], [target])
    cost = _pay(state, firer, target.cell, volley.rate)
    toll = PendingLosses(state, target)
    behind = not volley.front and state.field.bearing(target.cell, firer.cell) == opposite(target.facing)
    aspect: Aspect = "front" if volley.front else "rear" if behind else "side"
    shots = [roll_shots(state, one, one.number, toll, volley.distance, aspect) for one in volley.shots]
    note_fire(state, firer, (one.rack for one in volley.shots), volley.distance)
    target.shot_at = True
    felt: Data = {"target": target.id, "at": state.coordinates(target.cell), "kills": toll.kills}
    seen = felt | {
        "unit": firer.id,
        "origin": state.coordinates(firer.cell),
        "auto": auto,
        "range": volley.distance,
        "front": volley.front,
        "misses": volley.misses,
        "chance": round(volley.chance, 4),
        "shots": shots,
    }
    yield state.private(
        "fire",
        seen | {"cost": cost},
        to=state.audience(firer.side),
        others_see=seen if state.is_seen(firer) else felt,
    )
    yield from toll.settle()
    yield from pop_smoke(state, target)


def watching(
    state: TacticalState, target: TacticalUnit, near: list[tuple[TacticalUnit, int]], steps: int = 0
) -> list[tuple[TacticalUnit, int]]:
    """The enemies who might auto-fire at a unit within some steps of where it is, each with its greatest range."""
    return [
        (watcher, reach)
        for watcher, gap in near
        if gap - steps <= watcher.direct_range
        and watcher.points
        and not watcher.hold_fire
        and gap - steps <= (reach := reaction_range(state.field, watcher, target))
    ]


def reactions(
    state: TacticalState, target: TacticalUnit, watchers: list[tuple[TacticalUnit, int]] | None = None
) -> Iterator[Event]:
    """Let each enemy on auto-fire answer one step or volley. Auto-fire itself draws no answer."""
    if target.alive and state.is_seen(target):
        if watchers is None:
            near = state.field.lines.near(target.cell, state.forces[1 - target.side], state.longest_range)
            watchers = watching(state, target, near)
        for watcher, reach in watchers:
            in_range = target.alive and watcher.alive and state.field.distance(watcher.cell, target.cell) <= reach
            if in_range and (volley := reaction(state.field, watcher, target)):
                yield from fire_volley(state, watcher, target, volley, auto=True)


def shell(
    state: TacticalState, mission: Mission, cell: int, against_hidden: float = 1
) -> list[tuple[PendingLosses, Data]]:
    """Test each shell against every piece in a hex."""
    results = []
    for unit in state.stacks.get(cell, []):
        toll = PendingLosses(state, unit)
        tests = []
        unit.shot_at = True
        for gun, shells in mission.guns:
            for kit in toll.left:
                chance = shell_chance(state.field, mission, gun, kit, cell) * (against_hidden if unit.hidden else 1)
                before = toll.kills
                for _ in range(shells):
                    for _ in range(toll.left[kit]):
                        if state.dice.chance(chance):
                            toll.hit(kit, "top")
                tests.append(
                    {"type": kit.id, "shells": shells, "chance": round(chance, 4), "kills": toll.kills - before}
                )
        results.append((toll, {"target": unit.id, "tests": tests}))
    return results


def harm(state: TacticalState, results: list[tuple[PendingLosses, Data]], side: int | None = None) -> Data:
    """What shells did to the units that a side knows of, or for None to all."""
    known = [(toll, tests) for toll, tests in results if side in (None, toll.unit.side) or state.is_seen(toll.unit)]
    return {"kills": sum(toll.kills for toll, _ in known), "victims": [tests for _, tests in known]}


def bombard(state: TacticalState, firer: TacticalUnit, cell: int, mission: Mission) -> Iterator[Event]:
    """Shells that scatter land in a random adjacent hex, on friend or foe. Each side learns what it can see."""
    yield from reveal(state, state.stacks[firer.cell])
    cost = _pay(state, firer, cell, mission.rate)
    roll = state.dice.share()
    landed = state.dice.pick(state.field.terrain.beside(cell)) if roll < mission.scatter else cell
    state.chronicle.engage([firer], state.stacks.get(landed, ()))
    results = shell(state, mission, landed)
    note_fire(state, firer, mission.racks, state.field.distance(firer.cell, cell))
    fall: Data = {"at": state.coordinates(landed)}
    source: Data = {"unit": firer.id, "origin": state.coordinates(firer.cell)}
    aim: Data = {"aimed": state.coordinates(cell), "scatter": mission.scatter, "roll": round(roll, 4), "cost": cost}
    veils: dict[str, Data | None] = {}
    for seat, side in state.seat_sides.items():
        known = (source | aim | fall) if side == firer.side else source if state.is_seen(firer) else {}
        veils[seat] = (
            known | fall | harm(state, results, side) if state.intelligence[side].sees[landed] else known
        ) or None
    yield state.by_seat("bombard", source | aim | fall | harm(state, results), veils)
    for toll, _ in results:
        yield from toll.settle()
        yield from pop_smoke(state, toll.unit)


def lay_smoke(state: TacticalState, firer: TacticalUnit, cell: int, screen: Screen) -> Iterator[Event]:
    yield from reveal(state, state.stacks[firer.cell])
    cost = _pay(state, firer, cell, screen.rate)
    roll = state.dice.roll(state.settings.smoke.die)
    note_fire(state, firer, [0], state.field.distance(firer.cell, cell), spends=False)
    fall: Data = {"at": state.coordinates(cell), "cause": "shells", "laid": screen.soft > roll}
    source: Data = {"unit": firer.id, "origin": state.coordinates(firer.cell)}
    if fall["laid"]:
        state.field.smoke.add(cell)
    seen = fall | source if state.is_seen(firer) else fall if fall["laid"] else None
    whole = fall | source | {"soft": screen.soft, "roll": roll, "cost": cost}
    yield state.private("smoke", whole, to=state.audience(firer.side), others_see=seen)
