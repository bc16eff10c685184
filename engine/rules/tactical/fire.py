"""Resolving direct, reaction and indirect fire."""

from collections.abc import Iterable, Iterator

from engine.model.fields import Data
from engine.model.words import half_up
from engine.play.dice import Dice
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.equipment import Kit
from engine.rules.tactical.gunnery import Mission, Shots, Volley, reaction, shell_chance
from engine.rules.tactical.troops import Troop


class Toll:
    """The pieces that a unit loses to one attack. Nothing is taken from it until `settle`."""

    def __init__(self, troop: Troop) -> None:
        self.troop = troop
        self.left = dict(troop.fighting())
        self.kills = 0

    def kill(self, kit: Kit) -> None:
        self.left[kit] -= 1
        self.kills += 1

    def settle(self, battle: Battle) -> Iterator[Event]:
        """A mounted unit loses the same share of its passengers as of its transports."""
        troop, before = self.troop, self.troop.value
        if troop.carrier in self.left:
            carriers = self.left[troop.carrier]
            if troop.mounted:
                troop.pieces -= half_up(troop.pieces * (troop.carriers - carriers) / troop.carriers)
            troop.carriers = carriers
        if not troop.mounted:
            troop.pieces = self.left.get(troop.kit, troop.pieces)
        battle.lost[troop.side] += before - troop.value
        if not troop.alive:
            yield _strike_off(battle, troop, "fire")


def _strike_off(battle: Battle, troop: Troop, cause: str) -> Event:
    battle.remove(troop)
    return battle.local("destroyed", {"unit": troop.id, "at": battle.where(troop.cell), "cause": cause}, troop)


def destroy(battle: Battle, troop: Troop, cause: str) -> Event:
    battle.lost[troop.side] += troop.value
    troop.pieces = troop.carriers = 0
    return _strike_off(battle, troop, cause)


def roll_shots(dice: Dice, shots: Shots, count: int, toll: Toll) -> Data:
    """Fire up to `count` shots, until nothing is left that they can harm.

    Each roll is recorded as [hit roll] or, for a hit, [hit roll, kill chance, kill roll]. Low rolls succeed.
    """
    rolls = []
    for _ in range(count):
        kit, chance = next((aim for aim in shots.kills if toll.left[aim[0]]), (None, 0))
        if kit is None:
            break
        rolls.append([round(aim := dice.share(), 4)])
        if aim < shots.hit:
            rolls[-1] += [round(chance, 4), round(luck := dice.share(), 4)]
            if luck < chance:
                toll.kill(kit)
    return {"weapon": shots.weapon.name, "hit": round(shots.hit, 4), "rolls": rolls}


def spend(battle: Battle, dice: Dice, firer: Troop, racks: Iterable[int]) -> None:
    settings = battle.field.settings
    for rack in () if settings.simple_ammunition else racks:
        firer.ammunition[rack] -= dice.chance(settings.supply.depletion / 100)


def _pay(battle: Battle, dice: Dice, firer: Troop, cell: int, rate: int) -> int:
    """Turn to the target and pay for a volley. A fraction of a point is rounded up as often as its size."""
    turning = firer.has("facing_critical") and not battle.field.in_front(firer, cell)
    whole, fraction = divmod(firer.mover.speed, rate)
    cost = sum(whole + bool(fraction and dice.roll(rate) <= fraction) for _ in range(1 + turning))
    firer.points = max(0, firer.points - cost)
    firer.volleys += 1
    firer.facing = battle.field.bearing(firer.cell, cell)
    return cost


def fire_volley(battle: Battle, dice: Dice, firer: Troop, target: Troop, volley: Volley, auto: bool) -> Iterator[Event]:
    cost, toll = _pay(battle, dice, firer, target.cell, volley.rate), Toll(target)
    shots = [roll_shots(dice, shots, shots.count, toll) for shots in volley.shots]
    spend(battle, dice, firer, (shots.rack for shots in volley.shots))
    felt: Data = {"target": target.id, "at": battle.where(target.cell), "kills": toll.kills}
    seen = felt | {
        "unit": firer.id,
        "origin": battle.where(firer.cell),
        "auto": auto,
        "range": volley.distance,
        "front": volley.front,
        "misses": volley.misses,
        "chance": round(volley.chance, 4),
        "shots": shots,
    }
    yield battle.veiled(
        "fire", seen | {"cost": cost}, target.side, seen if battle.seen[target.side][firer.cell] else felt
    )
    yield from toll.settle(battle)


def reactions(battle: Battle, dice: Dice, target: Troop) -> Iterator[Event]:
    """Let each enemy on auto-fire answer one step or volley. Auto-fire itself draws no answer."""
    if battle.seen[1 - target.side][target.cell]:
        for watcher in list(battle.forces[1 - target.side]):
            if target.alive and watcher.points and (volley := reaction(battle.field, watcher, target)):
                yield from fire_volley(battle, dice, watcher, target, volley, auto=True)


def shell(battle: Battle, dice: Dice, mission: Mission, troops: Iterable[Troop]) -> Iterator[tuple[Toll, Data]]:
    for troop in troops:
        toll, tests = Toll(troop), []
        for gun, shells in mission.guns:
            for kit in toll.left:
                chance, before = shell_chance(battle.field, mission, gun, kit, troop.cell), toll.kills
                for _ in range(shells):
                    for _ in range(toll.left[kit]):
                        if dice.chance(chance):
                            toll.kill(kit)
                tests.append(
                    {"type": kit.id, "shells": shells, "chance": round(chance, 4), "kills": toll.kills - before}
                )
        yield toll, {"target": troop.id, "tests": tests}


def bombard(battle: Battle, dice: Dice, firer: Troop, cell: int, mission: Mission) -> Iterator[Event]:
    """Shells that scatter land in a random adjacent hex, on friend or foe. Each side learns what it can see."""
    cost, roll = _pay(battle, dice, firer, cell, mission.rate), dice.share()
    around = [beside for beside in battle.field.terrain.neighbours[cell].tolist() if beside >= 0]
    landed = dice.pick(around) if roll < mission.scatter else cell
    results = list(shell(battle, dice, mission, battle.stacks.get(landed, [])))
    spend(battle, dice, firer, mission.racks)
    fall: Data = {"at": battle.where(landed)}
    harm: Data = {"kills": sum(toll.kills for toll, _ in results), "victims": [facts for _, facts in results]}
    source: Data = {"unit": firer.id, "origin": battle.where(firer.cell)}
    aim: Data = {"aimed": battle.where(cell), "scatter": mission.scatter, "roll": round(roll, 4), "cost": cost}
    veils: dict[str, Data | None] = {}
    for seat, side in battle.seats.items():
        known = (source | aim | fall) if side == firer.side else source if battle.seen[side][firer.cell] else {}
        veils[seat] = (known | fall | harm if battle.seen[side][landed] else known) or None
    yield Event("bombard", battle.turn, source | aim | fall | harm, veils)
    for toll, _ in results:
        yield from toll.settle(battle)
