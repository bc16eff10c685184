"""The chances of direct fire. Previews, the computer player and the referee all take their figures from here."""

from collections import Counter
from math import prod
from typing import NamedTuple

from engine.rules.tactical.schema.equipment import UnitType, Weapon
from engine.rules.tactical.schema.settings import DirectFire
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import TacticalUnit


class Shots(NamedTuple):
    """One weapon, fired by every piece that carries it."""

    weapon: Weapon
    number: int
    basic: float
    """The chance of a hit before the miss tests."""
    hit: float
    kills: list[tuple[UnitType, float]]
    """The types that it can harm, in the order they are shot at, each with the chance that a hit kills."""
    rack: int


class Volley(NamedTuple):
    distance: int
    front: bool
    """Whether it strikes the target's front."""
    shots: list[Shots]
    misses: dict[str, int]
    """The miss tests that apply to every shot, as percentages."""
    rate: int
    chance: float
    """Of at least one kill."""
    worth: float

    def toll(self, target: TacticalUnit) -> float:
        """About how many points it should destroy."""
        return min(self.worth, self.chance * target.value)


def kill_chance(
    rules: DirectFire, weapon: Weapon, distance: int, victim: UnitType, front: bool, save: int = 0
) -> float:
    """The chance that a direct hit kills. Armour 0 counts as 1 against a weapon with no hard attack."""
    if victim.armour is None:
        return min(1, weapon.soft / rules.soft_die) * (1 - save / 100)
    armour = victim.armour.front if front else victim.armour.side
    if hard := weapon.hard_at(distance):
        return min(max(rules.armour_die + 1 - (armour - hard), 0), rules.armour_die) / rules.armour_die
    return min(1, weapon.soft / (rules.armour_factor * max(armour, 1)))


def can_engage(firer: UnitType, weapon: Weapon, victim: UnitType) -> bool:
    return "anti_aircraft" in firer.traits if victim.mobility.flying else not weapon.air_only


def _misses(field: Battlefield, firer: TacticalUnit, target: TacticalUnit, facing: bool) -> dict[str, int]:
    rules = field.settings.direct_fire
    footing = field.footing(target.cell)
    misses = {}
    if target.moving:
        misses["target moving"] = rules.target_moving
    if firer.moved and "stabilised" not in firer.traits:
        misses["firer moved"] = rules.firer_moved
    if target.static:
        misses["target static"] = rules.target_static
    if footing.cover:
        misses["cover"] = footing.cover
    if facing and footing.front_cover:
        misses["cover from the front"] = footing.front_cover
    if target.cell in field.smoke:
        misses["smoke"] = rules.target_smoked
    return misses


def _rounds(kit: UnitType, rate: int, assault: bool) -> int:
    return 1 if not assault else (rate + 1) // 2 if "facing_critical" in kit.traits else rate


def _crews(
    field: Battlefield, firer: TacticalUnit, mounting: tuple[UnitType, int, Weapon, int], distance: int, assault: bool
) -> list[tuple[float, int]]:
    """The shots of one weapon, as a factor on its hit chance and their number.

    A main gun with no loader joins every other volley, or fires half as often in an assault.
    """
    kit, pieces, weapon, rack = mounting
    if not firer.damage:
        return [(1.0, pieces * _rounds(kit, weapon.rate, assault))]
    damaged = firer.damaged(kit)
    is_main = rack % 2 == 0
    shots = Counter({1.0: (pieces - len(damaged)) * _rounds(kit, weapon.rate, assault)})
    for vehicle in damaged:
        slow = is_main and "loader" in vehicle.dead and weapon.rate > 1
        blind = "commander" in vehicle.dead and distance > max(1, field.full_radius(firer) // 2)
        silent = is_main and not vehicle.can_fire_gun(distance)
        if not (blind or silent or (slow and not assault and firer.volleys % 2)):
            shots[0.5 if vehicle.optics else 1.0] += _rounds(kit, weapon.rate // 2 if slow else weapon.rate, assault)
    return [(factor, number) for factor, number in shots.items() if number]


def volley(
    field: Battlefield, firer: TacticalUnit, target: TacticalUnit, distance: int, assault: bool = False
) -> Volley:
    """Every weapon that reaches the target and can harm it. In an assault, all fire is against side armour."""
    facing = field.in_front(target, firer.cell)
    footing = field.footing(target.cell)
    smoked = target.cell in field.smoke
    racks = all(firer.ammunition) or tuple(map(bool, firer.ammunition))
    whole = not firer.damage
    key = (
        volley, firer.fighting, firer.carrier, racks, firer.moved, target.fighting, target.moving, target.static,
        distance, facing, assault, footing.cover, footing.front_cover, footing.direct_save, smoked,
    )  # fmt: skip
    if whole and (known := field.map_cache.memo.get(key)):
        planned: Volley = known
        return planned
    misses = _misses(field, firer, target, facing)
    save = footing.direct_save
    rules = field.settings.direct_fire
    passes = prod(1 - miss / 100 for miss in misses.values())
    victims = sorted((kit for kit, _ in target.fighting), key=lambda kit: "vehicle" not in kit.traits)
    shots = list[Shots]()
    front = facing and not assault
    for mounting in firer.armed():
        kit, _, weapon, rack = mounting
        if distance <= len(weapon.hit) and (basic := weapon.hit[distance - 1] / 100):
            grazes = field.settings.vehicle_damage and weapon.hard_at(distance)
            chances = ((victim, kill_chance(rules, weapon, distance, victim, front, save)) for victim in victims)
            kills = [
                (unit_type, chance)
                for unit_type, chance in chances
                if can_engage(kit, weapon, unit_type) and (chance or (grazes and unit_type.has_sections))
            ]
            for factor, number in _crews(field, firer, mounting, distance, assault) if kills else ():
                shots.append(Shots(weapon, number, basic * factor, basic * factor * passes, kills, rack))
    planned = Volley(
        distance,
        front,
        shots,
        misses,
        min((one.weapon.rate for one in shots), default=0),
        1 - prod((1 - one.hit * one.kills[0][1]) ** one.number for one in shots),
        sum(one.number * one.hit * one.kills[0][1] * one.kills[0][0].value for one in shots),
    )
    if whole:
        field.map_cache.remember(key, planned)
    return planned


def may_fire(field: Battlefield, firer: TacticalUnit, rate: int) -> bool:
    return firer.points > 0 and firer.volleys < rate * field.settings.direct_fire.most_volleys


def is_swimming(field: Battlefield, unit: TacticalUnit) -> bool:
    return not unit.flying and field.footing(unit.cell).afloat


def direct_volley(field: Battlefield, firer: TacticalUnit, target: TacticalUnit) -> Volley | None:
    """The volley that a unit could fire now, or None."""
    distance = field.sighted_range(firer, target.cell, target.flying) if firer.points > 0 else 0
    if not 0 < distance <= firer.direct_range or is_swimming(field, firer):
        return None
    planned = volley(field, firer, target, distance)
    return planned if planned.shots and may_fire(field, firer, planned.rate) else None


def reaction(field: Battlefield, firer: TacticalUnit, target: TacticalUnit) -> Volley | None:
    """The volley that a unit on auto-fire would loose unasked.

    Facing-critical equipment covers only its front, and a hidden unit only the next hex.
    """
    planned = None if firer.hold_fire else direct_volley(field, firer, target)
    if planned is None or planned.chance * 100 < field.settings.direct_fire.reaction - 1e-9:
        return None
    blind = "facing_critical" in firer.traits and not field.in_front(firer, target.cell)
    return None if blind or (firer.hidden and planned.distance > 1) else planned


def reaction_range(field: Battlefield, firer: TacticalUnit, target: TacticalUnit) -> int:
    """Beyond this, a unit would never auto-fire at a target, however exposed."""
    key = reaction_range, firer.fighting, target.fighting
    if (reach := field.map_cache.memo.get(key)) is None:
        rules = field.settings.direct_fire
        victims = [kit for kit, _ in target.fighting]

        def best_chance(distance: int) -> float:
            shots = (
                (
                    weapon.hit[distance - 1]
                    / 100
                    * max(
                        kill_chance(rules, weapon, distance, unit_type, front)
                        for unit_type in victims
                        for front in (True, False)
                    ),
                    pieces,
                )
                for _, pieces, weapon, _ in firer.weapons
                if distance <= len(weapon.hit)
            )
            return 1 - prod((1 - chance) ** pieces for chance, pieces in shots)

        ranges = range(1, firer.direct_range + 1)
        reach = max((one for one in ranges if best_chance(one) * 100 >= rules.reaction - 1e-9), default=0)
        field.map_cache.remember(key, reach)
    return int(reach)


def rating(rules: DirectFire, chance: float) -> str:
    percent = chance * 100 + 1e-9
    return "lethal" if percent >= rules.lethal else "effective" if percent >= rules.effective else "weak"
