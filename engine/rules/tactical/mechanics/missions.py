"""The chances of indirect fire and of smoke."""

from math import prod
from typing import NamedTuple

from engine.rules.tactical.mechanics.gunnery import is_swimming
from engine.rules.tactical.schema.equipment import UnitType, Weapon
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import Mounting, TacticalUnit, is_main_gun


class Mission(NamedTuple):
    """Indirect fire at a hex."""

    guns: list[tuple[Weapon, int]]
    """Each weapon that fires, with its number of shells."""
    scatter: float
    effect: float
    """The share of their power that the shells have, which is 1 if the hex is spotted."""
    racks: tuple[int, ...] = ()
    rate: int = 1
    shells: tuple[int, ...] = ()
    """The numbers in `guns` again, in a form that can be part of a key."""


class Screen(NamedTuple):
    """Smoke shells fired at a hex."""

    soft: int
    """The total soft attack, which must beat the die."""
    chance: float
    rate: int


def _serviceable(firer: TacticalUnit, distance: int) -> list[Mounting]:
    """The weapons that have ammunition, each with only the pieces whose damage lets them fire at a range."""
    mountings = []
    for unit_type, pieces, weapon, rack in firer.armed():
        if firer.damage and is_main_gun(rack):
            pieces -= sum(not vehicle.can_fire_gun(distance) for vehicle in firer.damaged(unit_type))
        if pieces:
            mountings.append(Mounting(unit_type, pieces, weapon, rack))
    return mountings


def mission_at_range(
    field: Battlefield, firer: TacticalUnit, distance: int, control: int, spotted: bool
) -> Mission | None:
    """The indirect fire of a unit at some range, or None if none of its weapons can fire so far."""
    # The same missions come up again and again, so those of a unit in good order are kept.
    key = mission_at_range, firer.fighting, firer.carrier, distance, control, spotted
    in_good_order = all(firer.ammunition) and not firer.damage
    planned: Mission | None = field.map_cache.memo.get(key) if in_good_order else None
    if planned:
        return planned
    guns = [mounting for mounting in _serviceable(firer, distance) if mounting.weapon.indirect >= distance]
    if not guns:
        return None
    rules = field.settings.indirect_fire
    scatter = rules.scatter + rules.scatter_per_hex * distance - rules.scatter_per_control * control
    planned = Mission(
        guns=[(gun.weapon, gun.pieces) for gun in guns],
        scatter=min(max(scatter, rules.least_scatter), rules.most_scatter) / 100,
        effect=1 if spotted else rules.blind / 100,
        racks=tuple(gun.rack for gun in guns),
        rate=min(gun.weapon.rate for gun in guns),
        shells=tuple(gun.pieces for gun in guns),
    )
    if in_good_order:
        field.map_cache.remember(key, planned)
    return planned


def mission(field: Battlefield, firer: TacticalUnit, cell: int, control: int, spotted: bool) -> Mission | None:
    """The indirect fire of a unit at a hex; or None if no weapon reaches it, or it is unspotted and no landmark."""
    distance = field.distance(firer.cell, cell)
    if not 0 < distance <= firer.indirect_range or not (spotted or field.hex_effects(cell).landmark):
        return None
    return mission_at_range(field, firer, distance, control, spotted)


def screen(field: Battlefield, firer: TacticalUnit, cell: int, spotted: bool) -> Screen | None:
    """The smoke that a unit could fire at a hex, or None. Only a main gun fires it, directly or indirectly."""
    distance = field.distance(firer.cell, cell)
    in_sight = field.sighted_range(firer, cell) > 0 and not is_swimming(field, firer)
    on_call = distance > 0 and (spotted or field.hex_effects(cell).landmark)
    guns = []
    for gun in _serviceable(firer, distance):
        reaches = (in_sight and distance <= len(gun.weapon.hit)) or (on_call and distance <= gun.weapon.indirect)
        if reaches and "smoke_shells" in gun.unit_type.traits and is_main_gun(gun.rack):
            guns.append(gun)
    if not guns:
        return None
    soft = sum(gun.weapon.soft * gun.pieces for gun in guns)
    chance = min(max(soft - 1, 0) / field.settings.smoke.die, 1)
    return Screen(soft, chance, rate=min(gun.weapon.rate for gun in guns))


def shell_chance(field: Battlefield, planned: Mission, weapon: Weapon, victim: UnitType, cell: int) -> float:
    """The chance that one shell kills one piece in the hex where it lands. Helicopters are above it."""
    die = field.settings.indirect_fire.die
    if victim.mobility.flying:
        return 0
    if victim.armour is None:
        return min(1, weapon.soft / die) * field.hex_effects(cell).exposure * planned.effect
    return min(1, weapon.soft / (die * max(victim.armour.side, 1))) * planned.effect


def barrage_chance(field: Battlefield, planned: Mission, victim: UnitType, cell: int) -> float:
    """The chance that a whole mission kills one given piece, if it lands on the hex."""
    return 1 - prod((1 - shell_chance(field, planned, gun, victim, cell)) ** count for gun, count in planned.guns)
