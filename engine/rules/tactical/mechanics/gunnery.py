"""The chances of direct fire. Previews, the computer player and the referee all take their figures from here."""

from collections import Counter
from math import prod
from typing import NamedTuple

from engine.rules.tactical.schema.equipment import UnitType, Weapon
from engine.rules.tactical.schema.settings import DirectFire
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import Mounting, TacticalUnit, is_main_gun

_TOLERANCE = 1e-9
"""Lets a chance that is exactly at a threshold reach it, despite rounding."""


class Shots(NamedTuple):
    """One weapon, fired by every piece that carries it."""

    weapon: Weapon
    number: int
    basic: float
    """The chance of a hit before any leader's bonus and the miss tests."""
    hit: float
    victims: list[tuple[UnitType, float]]
    """The types that it can harm, in the order they are shot at, each with the chance that a hit kills."""
    rack: int


class Volley(NamedTuple):
    """All the shots of one unit at another, with their chances."""

    distance: int
    front: bool
    """Whether it strikes the target's front."""
    shots: list[Shots]
    misses: dict[str, int]
    """The miss tests that apply to every shot, as percentages."""
    rate: int
    chance: float
    """The chance of at least one kill."""
    worth: float
    """The points that it should destroy, if the target had pieces without end."""

    def expected_loss(self, target: TacticalUnit) -> float:
        """About how many points it should destroy."""
        return min(self.worth, self.chance * target.value)


def kill_chance(
    rules: DirectFire, weapon: Weapon, distance: int, victim: UnitType, front: bool, save: int = 0
) -> float:
    """The chance that a direct hit kills. Armour 0 counts as 1 against a weapon with no hard attack."""
    if victim.armour is None:
        return min(1, weapon.soft / rules.soft_die) * (1 - save / 100)
    armour = victim.armour.front if front else victim.armour.side
    hard = weapon.hard_at(distance)
    if not hard:
        return min(1, weapon.soft / (rules.armour_factor * max(armour, 1)))
    # It kills if the armour, less a die, is no more than the hard attack.
    killing_faces = rules.armour_die + 1 - (armour - hard)
    return min(max(killing_faces, 0), rules.armour_die) / rules.armour_die


def can_engage(firer: UnitType, weapon: Weapon, victim: UnitType) -> bool:
    """Whether a weapon may be fired at a type at all. Only anti-aircraft equipment fires at helicopters."""
    return "anti_aircraft" in firer.traits if victim.mobility.flying else not weapon.air_only


def _miss_tests(field: Battlefield, firer: TacticalUnit, target: TacticalUnit, from_front: bool) -> dict[str, int]:
    rules = field.settings.direct_fire
    effects = field.hex_effects(target.cell)
    misses = {}
    if target.moving:
        misses["target moving"] = rules.target_moving
    if firer.moved and "stabilised" not in firer.traits:
        misses["firer moved"] = rules.firer_moved
    if target.static:
        misses["target static"] = rules.target_static
    if effects.cover:
        misses["cover"] = effects.cover
    if from_front and effects.front_cover:
        misses["cover from the front"] = effects.front_cover
    if target.cell in field.smoke.cells:
        misses["smoke"] = rules.target_smoked
    return misses


def _shots_per_piece(unit_type: UnitType, rate: int, assault: bool) -> int:
    """One in a volley, and in an assault the weapon's whole rate, or half if its facing is critical."""
    if not assault:
        return 1
    return (rate + 1) // 2 if "facing_critical" in unit_type.traits else rate


def _shot_counts(
    field: Battlefield, firer: TacticalUnit, mounting: Mounting, distance: int, assault: bool
) -> dict[float, int]:
    """How many shots one weapon has, by the factor on their hit chance, which broken optics halve.

    A main gun with no loader joins every other volley, or fires half as often in an assault.
    """
    unit_type, pieces, weapon, rack = mounting
    each = _shots_per_piece(unit_type, weapon.rate, assault)
    if not firer.damage:
        return {1.0: pieces * each}
    damaged = firer.damaged(unit_type)
    counts = Counter({1.0: (pieces - len(damaged)) * each})
    for vehicle in damaged:
        slow = is_main_gun(rack) and "loader" in vehicle.dead and weapon.rate > 1
        reloading = slow and not assault and firer.volleys % 2 == 1
        blind = "commander" in vehicle.dead and distance > max(1, field.full_radius(firer) // 2)
        silent = is_main_gun(rack) and not vehicle.can_fire_gun(distance)
        if not (reloading or blind or silent):
            factor = 0.5 if vehicle.optics else 1.0
            rate = weapon.rate // 2 if slow else weapon.rate
            counts[factor] += _shots_per_piece(unit_type, rate, assault)
    return {factor: number for factor, number in counts.items() if number}


def _victims(
    field: Battlefield, mounting: Mounting, target: TacticalUnit, distance: int, front: bool
) -> list[tuple[UnitType, float]]:
    """The types in a unit that a weapon can harm, vehicles first, each with the chance that a hit kills."""
    weapon = mounting.weapon
    save = field.hex_effects(target.cell).direct_save
    damages_outside = field.settings.vehicle_damage and weapon.hard_at(distance) > 0
    unit_types = [unit_type for unit_type, _ in target.fighting]
    victims = []
    for victim in sorted(unit_types, key=lambda unit_type: "vehicle" not in unit_type.traits):
        chance = kill_chance(field.settings.direct_fire, weapon, distance, victim, front, save)
        can_harm = chance > 0 or (damages_outside and victim.has_sections)
        if can_harm and can_engage(mounting.unit_type, weapon, victim):
            victims.append((victim, chance))
    return victims


def _work_out_volley(
    field: Battlefield, firer: TacticalUnit, target: TacticalUnit, distance: int, from_front: bool, assault: bool
) -> Volley:
    misses = _miss_tests(field, firer, target, from_front)
    passes_tests = prod(1 - miss / 100 for miss in misses.values())
    front = from_front and not assault
    all_shots = []
    for mounting in firer.armed():
        weapon = mounting.weapon
        if distance > len(weapon.hit) or not weapon.hit[distance - 1]:
            continue
        victims = _victims(field, mounting, target, distance, front)
        if not victims:
            continue
        for factor, number in _shot_counts(field, firer, mounting, distance, assault).items():
            basic = weapon.hit[distance - 1] / 100 * factor
            aimed = firer.leading.raised(basic) if firer.leading else basic
            all_shots.append(Shots(weapon, number, basic, aimed * passes_tests, victims, mounting.rack))
    no_kill: float = 1
    worth: float = 0
    for shots in all_shots:
        victim, chance = shots.victims[0]
        no_kill *= (1 - shots.hit * chance) ** shots.number
        worth += shots.number * shots.hit * chance * victim.value
    rate = min((shots.weapon.rate for shots in all_shots), default=0)
    return Volley(distance, front, all_shots, misses, rate, 1 - no_kill, worth)


def volley(
    field: Battlefield, firer: TacticalUnit, target: TacticalUnit, distance: int, assault: bool = False
) -> Volley:
    """The shots of every weapon that reaches a target and can harm it. An assault is all against side armour."""
    from_front = field.in_front(target, firer.cell)
    if firer.damage or firer.leading:
        return _work_out_volley(field, firer, target, distance, from_front, assault)
    # The same volleys come up again and again, so each is kept under all that it depends on.
    effects = field.hex_effects(target.cell)
    loaded = True if all(firer.ammunition) else tuple(map(bool, firer.ammunition))
    key = (
        volley, firer.fighting, firer.carrier, loaded, firer.moved, target.fighting, target.moving, target.static,
        distance, from_front, assault, effects.cover, effects.front_cover, effects.direct_save,
        target.cell in field.smoke.cells,
    )  # fmt: skip
    planned: Volley | None = field.map_cache.memo.get(key)
    if planned is None:
        planned = field.map_cache.remember(key, _work_out_volley(field, firer, target, distance, from_front, assault))
    return planned


def may_fire(field: Battlefield, firer: TacticalUnit, rate: int) -> bool:
    """Whether a unit has the points for another volley at some rate of fire, and has not fired too many."""
    return firer.points > 0 and firer.volleys < rate * field.settings.direct_fire.most_volleys


def is_swimming(field: Battlefield, unit: TacticalUnit) -> bool:
    return not unit.flying and field.hex_effects(unit.cell).afloat


def direct_volley(field: Battlefield, firer: TacticalUnit, target: TacticalUnit) -> Volley | None:
    """The volley that a unit could fire now, or None."""
    if firer.points <= 0:
        return None
    distance = field.sighted_range(firer, target.cell, target.flying)
    if not 0 < distance <= firer.direct_range or is_swimming(field, firer):
        return None
    fires_only_ahead = firer.damage and "facing_critical" in firer.traits and not firer.can_turn
    if fires_only_ahead and not field.in_front(firer, target.cell):
        return None
    planned = volley(field, firer, target, distance)
    return planned if planned.shots and may_fire(field, firer, planned.rate) else None


def reaction(field: Battlefield, firer: TacticalUnit, target: TacticalUnit) -> Volley | None:
    """The volley that a unit on auto-fire would loose unasked.

    Facing-critical equipment covers only its front, and a hidden unit only the next hex.
    """
    if firer.hold_fire:
        return None
    if "facing_critical" in firer.traits and not field.in_front(firer, target.cell):
        return None
    planned = direct_volley(field, firer, target)
    if planned is None or planned.chance * 100 < field.settings.direct_fire.reaction - _TOLERANCE:
        return None
    if firer.hidden and planned.distance > 1:
        return None
    return planned


def _best_chance(rules: DirectFire, firer: TacticalUnit, target: TacticalUnit, distance: int) -> float:
    """The most that the chance of a kill could be at a range, with no miss tests and the weakest aspect."""
    no_kill = 1.0
    for _, pieces, weapon, _ in firer.weapons:
        if distance <= len(weapon.hit):
            kill = max(
                kill_chance(rules, weapon, distance, victim, front)
                for victim, _ in target.fighting
                for front in (True, False)
            )
            hit = weapon.hit[distance - 1] / 100
            if firer.leading:
                hit = firer.leading.raised(hit)
            no_kill *= (1 - hit * kill) ** pieces
    return 1 - no_kill


def reaction_range(field: Battlefield, firer: TacticalUnit, target: TacticalUnit) -> int:
    """The range beyond which a unit would never auto-fire at a target, however exposed."""
    key = reaction_range, firer.fighting, firer.leading, target.fighting
    greatest: int | None = field.map_cache.memo.get(key)
    if greatest is None:
        rules = field.settings.direct_fire
        greatest = firer.direct_range
        while greatest and _best_chance(rules, firer, target, greatest) * 100 < rules.reaction - _TOLERANCE:
            greatest -= 1
        field.map_cache.remember(key, greatest)
    return greatest


def rating(rules: DirectFire, chance: float) -> str:
    """The word for a volley with some chance of a kill."""
    percent = chance * 100 + _TOLERANCE
    if percent >= rules.lethal:
        return "lethal"
    return "effective" if percent >= rules.effective else "weak"
