"""The chances of indirect fire and of smoke."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from engine.rules.tactical.mechanics.gunnery import is_swimming
from engine.rules.tactical.schema.equipment import UnitType, Weapon
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.units import TacticalUnit


class Mission(NamedTuple):
    """Indirect fire at a hex."""

    guns: list[tuple[Weapon, int]]
    scatter: float
    effect: float
    """1 if the hex is spotted."""
    racks: tuple[int, ...] = ()
    rate: int = 1
    shells: tuple[int, ...] = ()


class Screen(NamedTuple):
    """Smoke shells fired at a hex."""

    soft: int
    chance: float
    rate: int


def _serviceable(firer: TacticalUnit, distance: int) -> Iterator[tuple[UnitType, int, Weapon, int]]:
    for kit, pieces, weapon, rack in firer.armed():
        if firer.damage and rack % 2 == 0:
            pieces -= sum(not vehicle.can_fire_gun(distance) for vehicle in firer.damaged(kit))
        if pieces:
            yield kit, pieces, weapon, rack


def mission(field: Battlefield, firer: TacticalUnit, cell: int, control: int, spotted: bool) -> Mission | None:
    """None if no weapon reaches the hex, or if it is unspotted and no landmark."""
    rules = field.settings.indirect_fire
    distance = field.distance(firer.cell, cell)
    if not 0 < distance <= firer.indirect_range or not (spotted or field.footing(cell).landmark):
        return None
    key = mission, firer.fighting, firer.carrier, distance, control, spotted
    loaded = all(firer.ammunition) and not firer.damage
    planned: Mission | None = field.map_cache.memo.get(key) if loaded else None
    if planned:
        return planned
    guns = {rack: (gun, pieces) for _, pieces, gun, rack in _serviceable(firer, distance) if gun.indirect >= distance}
    if not guns:
        return None
    scatter = rules.scatter + rules.scatter_per_hex * distance - rules.scatter_per_control * control
    planned = Mission(
        list(guns.values()),
        min(max(scatter, rules.least_scatter), rules.most_scatter) / 100,
        1 if spotted else rules.blind / 100,
        tuple(guns),
        min(gun.rate for gun, _ in guns.values()),
        tuple(pieces for _, pieces in guns.values()),
    )
    if loaded:
        field.map_cache.remember(key, planned)
    return planned


def screen(field: Battlefield, firer: TacticalUnit, cell: int, spotted: bool) -> Screen | None:
    """Only a main weapon fires smoke, at a hex that it could reach directly or indirectly."""
    distance = field.distance(firer.cell, cell)
    die = field.settings.smoke.die
    in_sight = field.sighted_range(firer, cell) and not is_swimming(field, firer)
    on_call = distance and (spotted or field.footing(cell).landmark)
    guns = [
        (gun, pieces)
        for kit, pieces, gun, rack in _serviceable(firer, distance)
        if "smoke_shells" in kit.traits
        and rack % 2 == 0
        and ((in_sight and distance <= len(gun.hit)) or (on_call and distance <= gun.indirect))
    ]
    soft = sum(gun.soft * pieces for gun, pieces in guns)
    return Screen(soft, min(max(soft - 1, 0) / die, 1), min(gun.rate for gun, _ in guns)) if guns else None


def shell_chance(field: Battlefield, planned: Mission, weapon: Weapon, victim: UnitType, cell: int) -> float:
    """The chance that one shell kills one piece in the hex where it lands. Helicopters are above it."""
    die = field.settings.indirect_fire.die
    if victim.mobility.flying:
        return 0
    if victim.armour is None:
        return min(1, weapon.soft / die) * field.footing(cell).exposure * planned.effect
    return min(1, weapon.soft / (die * max(victim.armour.side, 1))) * planned.effect


def barrage_chance(field: Battlefield, planned: Mission, victim: UnitType, cell: int) -> float:
    """The chance that a whole mission kills one given piece, if it lands on the hex."""
    return 1 - prod((1 - shell_chance(field, planned, gun, victim, cell)) ** count for gun, count in planned.guns)
