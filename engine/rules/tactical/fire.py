"""Resolving direct, reaction, indirect and smoke fire."""

from collections.abc import Iterable, Iterator

from engine.grid.hexes import opposite
from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.gunnery import Shots, Volley, reaction, reaction_range
from engine.rules.tactical.hiding import reveal
from engine.rules.tactical.losses import Toll
from engine.rules.tactical.missions import Mission, Screen, shell_chance
from engine.rules.tactical.options import Aspect
from engine.rules.tactical.smoke import pop_smoke
from engine.rules.tactical.troops import Troop


def roll_shots(battle: Battle, shots: Shots, number: int, toll: Toll, distance: int, aspect: Aspect) -> Data:
    """Fire up to `number` shots, until nothing is left that they can harm.

    Each roll is recorded as [hit roll] or, for a hit, [hit roll, kill chance, kill roll]. Low rolls succeed.
    """
    rolls, share, left = [], battle.dice.share, toll.left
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


def note_fire(battle: Battle, firer: Troop, racks: Iterable[int], distance: int, spends: bool = True) -> None:
    """Check each weapon's ammunition, and remember the range if a main gun fired."""
    settings = battle.settings
    for rack in dict.fromkeys(racks):
        if spends and not settings.simple_ammunition:
            firer.ammunition[rack] -= battle.dice.chance(settings.supply.depletion / 100)
        if rack % 2 == 0:
            firer.gun_fired, firer.last_range = True, distance


def _pay(battle: Battle, firer: Troop, cell: int, rate: int) -> int:
    """Turn to the target and pay for a volley. A fraction of a point is rounded up as often as its size."""
    turning = "facing_critical" in firer.traits and not battle.field.in_front(firer, cell)
    whole, fraction = divmod(firer.mover.speed, rate)
    cost = 0
    for _ in range(1 + turning):
        cost += whole + bool(fraction and battle.dice.roll(rate) <= fraction)
    firer.points = max(0, firer.points - cost)
    firer.volleys += 1
    firer.facing = battle.field.bearing(firer.cell, cell)
    return cost


def fire_volley(battle: Battle, firer: Troop, target: Troop, volley: Volley, auto: bool) -> Iterator[Event]:
    yield from reveal(battle, battle.stacks[firer.cell])
    battle.chronicle.engage([firer], [target])
    cost, toll = _pay(battle, firer, target.cell, volley.rate), Toll(battle, target)
    behind = not volley.front and battle.field.bearing(target.cell, firer.cell) == opposite(target.facing)
    aspect: Aspect = "front" if volley.front else "rear" if behind else "side"
    shots = [roll_shots(battle, one, one.number, toll, volley.distance, aspect) for one in volley.shots]
    note_fire(battle, firer, (one.rack for one in volley.shots), volley.distance)
    target.shot_at = True
    felt: Data = {"target": target.id, "at": battle.coordinates(target.cell), "kills": toll.kills}
    seen = felt | {
        "unit": firer.id,
        "origin": battle.coordinates(firer.cell),
        "auto": auto,
        "range": volley.distance,
        "front": volley.front,
        "misses": volley.misses,
        "chance": round(volley.chance, 4),
        "shots": shots,
    }
    yield battle.private(
        "fire",
        seen | {"cost": cost},
        to=battle.audience(firer.side),
        others_see=seen if battle.is_seen(firer) else felt,
    )
    yield from toll.settle()
    yield from pop_smoke(battle, target)


def watching(battle: Battle, target: Troop, near: list[tuple[Troop, int]], steps: int = 0) -> list[tuple[Troop, int]]:
    """The enemies who might auto-fire at a unit within some steps of where it is, each with its greatest range."""
    return [
        (watcher, reach)
        for watcher, gap in near
        if gap - steps <= watcher.direct_range
        and watcher.points
        and not watcher.hold_fire
        and gap - steps <= (reach := reaction_range(battle.field, watcher, target))
    ]


def reactions(battle: Battle, target: Troop, watchers: list[tuple[Troop, int]] | None = None) -> Iterator[Event]:
    """Let each enemy on auto-fire answer one step or volley. Auto-fire itself draws no answer."""
    if target.alive and battle.is_seen(target):
        if watchers is None:
            near = battle.field.lines.near(target.cell, battle.forces[1 - target.side], battle.longest_range)
            watchers = watching(battle, target, near)
        for watcher, reach in watchers:
            in_range = target.alive and watcher.alive and battle.field.distance(watcher.cell, target.cell) <= reach
            if in_range and (volley := reaction(battle.field, watcher, target)):
                yield from fire_volley(battle, watcher, target, volley, auto=True)


def shell(battle: Battle, mission: Mission, cell: int, against_hidden: float = 1) -> list[tuple[Toll, Data]]:
    """Test each shell against every piece in a hex."""
    results = []
    for troop in battle.stacks.get(cell, []):
        toll, tests, troop.shot_at = Toll(battle, troop), [], True
        for gun, shells in mission.guns:
            for kit in toll.left:
                chance = shell_chance(battle.field, mission, gun, kit, cell) * (against_hidden if troop.hidden else 1)
                before = toll.kills
                for _ in range(shells):
                    for _ in range(toll.left[kit]):
                        if battle.dice.chance(chance):
                            toll.hit(kit, "top")
                tests.append(
                    {"type": kit.id, "shells": shells, "chance": round(chance, 4), "kills": toll.kills - before}
                )
        results.append((toll, {"target": troop.id, "tests": tests}))
    return results


def harm(battle: Battle, results: list[tuple[Toll, Data]], side: int | None = None) -> Data:
    """What shells did to the units that a side knows of, or for None to all."""
    known = [(toll, tests) for toll, tests in results if side in (None, toll.troop.side) or battle.is_seen(toll.troop)]
    return {"kills": sum(toll.kills for toll, _ in known), "victims": [tests for _, tests in known]}


def bombard(battle: Battle, firer: Troop, cell: int, mission: Mission) -> Iterator[Event]:
    """Shells that scatter land in a random adjacent hex, on friend or foe. Each side learns what it can see."""
    yield from reveal(battle, battle.stacks[firer.cell])
    cost, roll = _pay(battle, firer, cell, mission.rate), battle.dice.share()
    landed = battle.dice.pick(battle.field.terrain.beside(cell)) if roll < mission.scatter else cell
    battle.chronicle.engage([firer], battle.stacks.get(landed, ()))
    results = shell(battle, mission, landed)
    note_fire(battle, firer, mission.racks, battle.field.distance(firer.cell, cell))
    fall: Data = {"at": battle.coordinates(landed)}
    source: Data = {"unit": firer.id, "origin": battle.coordinates(firer.cell)}
    aim: Data = {"aimed": battle.coordinates(cell), "scatter": mission.scatter, "roll": round(roll, 4), "cost": cost}
    veils: dict[str, Data | None] = {}
    for seat, side in battle.seat_sides.items():
        known = (source | aim | fall) if side == firer.side else source if battle.is_seen(firer) else {}
        veils[seat] = (
            known | fall | harm(battle, results, side) if battle.intelligence[side].sees[landed] else known
        ) or None
    yield battle.by_seat("bombard", source | aim | fall | harm(battle, results), veils)
    for toll, _ in results:
        yield from toll.settle()
        yield from pop_smoke(battle, toll.troop)


def lay_smoke(battle: Battle, firer: Troop, cell: int, screen: Screen) -> Iterator[Event]:
    yield from reveal(battle, battle.stacks[firer.cell])
    cost, roll = _pay(battle, firer, cell, screen.rate), battle.dice.roll(battle.settings.smoke.die)
    note_fire(battle, firer, [0], battle.field.distance(firer.cell, cell), spends=False)
    fall: Data = {"at": battle.coordinates(cell), "cause": "shells", "laid": screen.soft > roll}
    source: Data = {"unit": firer.id, "origin": battle.coordinates(firer.cell)}
    if fall["laid"]:
        battle.field.smoke.add(cell)
    seen = fall | source if battle.is_seen(firer) else fall if fall["laid"] else None
    whole = fall | source | {"soft": screen.soft, "roll": roll, "cost": cost}
    yield battle.private("smoke", whole, to=battle.audience(firer.side), others_see=seen)
