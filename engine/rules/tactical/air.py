"""Air strikes, which come at the start of a turn and choose their own targets."""

from collections.abc import Iterator
from itertools import accumulate

from engine.model.fields import Data
from engine.play.dice import Dice
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.equipment import Weapon
from engine.rules.tactical.fire import shell
from engine.rules.tactical.gunnery import Mission


def air_strikes(battle: Battle, dice: Dice) -> Iterator[Event]:
    rules = battle.field.settings.air
    for side, forces in enumerate(battle.air):
        for air in (air for air in forces if air.air_support != "none" and air.strike_types):
            for _ in range(dice.roll(getattr(rules, air.air_support) + 1) - 1):
                if battle.forces[1 - side]:
                    yield from _strike(battle, dice, side, dice.pick(air.strike_types))


def _strike(battle: Battle, dice: Dice, side: int, aircraft: str) -> Iterator[Event]:
    """A unit is the likelier to be chosen the more it is worth, seen or not. Poor light and weather weaken it."""
    field, enemies, rules = battle.field, battle.forces[1 - side], battle.field.settings.air
    mark = dice.roll(sum(enemy.value for enemy in enemies))
    cell = next(
        enemy.cell
        for enemy, worth in zip(enemies, accumulate(one.value for one in enemies), strict=True)
        if worth >= mark
    )
    others = [other for other in sorted(battle.stacks) if 0 < field.distance(cell, other) <= rules.nearby]
    cell = dice.pick(others) if dice.chance(rules.mistake / 100) and others else cell
    bombs = Weapon(name=aircraft, soft=getattr(rules, aircraft))
    mission = Mission(
        [(bombs, rules.shots)], 0, min(1, field.view_radius(None) / field.settings.seeing.daylight.stationary)
    )
    results, struck = list(shell(battle, dice, mission, battle.stacks[cell])), battle.stacks[cell][0].side
    facts: Data = {"side": battle.sides[side], "aircraft": aircraft, "at": battle.where(cell)}
    harm: Data = {"kills": sum(toll.kills for toll, _ in results), "victims": [tests for _, tests in results]}
    seen = struck == side or battle.seen[side][cell]
    yield battle.event("strike", facts | harm) if seen else battle.veiled("strike", facts | harm, side, None)
    for toll, _ in results:
        yield from toll.settle(battle)
