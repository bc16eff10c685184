"""Game ratings from real figures: kilometres an hour, millimetres of plate, rounds a minute."""

import math
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from engine.model.words import half_up
from engine.rules.tactical.schema.equipment import LONGEST_DIRECT_RANGE, Armour, Equipment, Role, Trait, Weapon

HEX_METRES = 250

_HIT = {
    "small_arms": (70, 30),
    "low_velocity": (70, 10),
    "medium_velocity": (80, 20),
    "high_velocity": (90, 30),
    "laser": (90, 60),
    "guided": (80, 80),
}
"""For each class of accuracy, the hit chance at one hex and at the greatest range."""
_USUAL_ACCURACY = {"gun": "medium_velocity", "missile": "guided"}
_FALL_OFF = {"full_bore": 0.04, "sabot": 0.015, "shaped_charge": 0.0}
"""The share of its penetration that a shot loses with each hex."""
_QUOTED_RANGE = 2
"""The range in hexes at which penetration is given."""
_SOFT = {"rifle": 2, "machine_gun": 2, "heavy_automatic": 3}
_RATE = {"rifle": 3, "machine_gun": 4, "heavy_automatic": 4, "missile": 1}
_MM_PER_SOFT_ATTACK = 20
_ROUNDS_PER_RATE = 3
_KMH_PER_POINT = 3
"""A hex in a turn is 250 metres in five minutes."""


def _within(figure: float, low: int, high: int) -> int:
    """A figure rounded, and kept between two bounds."""
    return min(max(half_up(figure), low), high)


class _Figures(BaseModel):
    """A template's figures, in which a misspelt name is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class WeaponFigures(_Figures):
    """A weapon as a reference book gives it."""

    name: str
    kind: Literal["gun", "missile", "rifle", "machine_gun", "heavy_automatic"] = "gun"
    calibre_mm: float = Field(default=0, ge=0)
    rounds_a_minute: float = Field(default=3, gt=0)
    direct_m: float = Field(gt=0)
    indirect_m: float = Field(default=0, ge=0)
    accuracy: Literal["low_velocity", "medium_velocity", "high_velocity", "laser"] | None = None
    penetration_mm: float = Field(default=0, ge=0)
    """Of vertical plate at 500 metres."""
    shot: Literal["full_bore", "sabot", "shaped_charge"] = "full_bore"
    explosive: bool = True
    air_only: bool = False

    def rated(self) -> Weapon:
        reach = _within(self.direct_m / HEX_METRES, 1, LONGEST_DIRECT_RANGE)
        return Weapon(
            name=self.name,
            air_only=self.air_only,
            soft=self._soft_attack(),
            rate=_RATE.get(self.kind) or _within(self.rounds_a_minute / _ROUNDS_PER_RATE, 1, 6),
            hit=self._hit_chances(reach),
            hard=self._hard_attacks(reach),
            indirect=_within(self.indirect_m / HEX_METRES, 0, 120),
        )

    def _soft_attack(self) -> int:
        if self.kind in _SOFT:
            return _SOFT[self.kind]
        shell = _within(self.calibre_mm / _MM_PER_SOFT_ATTACK, 1, 10)
        return shell if self.explosive else half_up(shell / 2)

    def _hit_chances(self, reach: int) -> tuple[int, ...]:
        """The chance at each range, falling evenly."""
        near, far = _HIT[self.accuracy or _USUAL_ACCURACY.get(self.kind, "small_arms")]
        return tuple(half_up(near + (far - near) * step / max(reach - 1, 1)) for step in range(reach))

    def _hard_attacks(self, reach: int) -> tuple[int, ...]:
        fall_off = 0 if self.kind == "missile" else _FALL_OFF[self.shot]
        plates = [self.penetration_mm * (1 - fall_off * (hexes - _QUOTED_RANGE)) for hexes in range(1, reach + 1)]
        # It is 3 below the armour rating of the same plate, so that a shot which just pierces has a fair chance.
        return tuple(_within(2 * math.sqrt(plate) - 6, 1, 60) for plate in plates if plate)


def _armour_rating(plate_mm: float) -> int:
    """The rating for a plate. The square root keeps thin and thick on one scale."""
    return _within(2 * math.sqrt(plate_mm) - 3, 1, 60)


class PlateFigures(_Figures):
    """The thickness of armour, in millimetres."""

    front: float = Field(ge=0)
    side: float = Field(ge=0)

    def rated(self) -> Armour:
        return Armour(front=_armour_rating(self.front), side=_armour_rating(self.side))


class EquipmentFigures(_Figures):
    """A vehicle, squad or gun as a reference book gives it."""

    short: str = ""
    role: Role
    in_service: int | None = None
    """The year in which it first served."""
    road_kmh: float | None = Field(default=None, gt=0)
    """Left out for foot troops, and for guns that must be manhandled."""
    armour_mm: PlateFigures | None = None
    traits: tuple[Trait, ...] = ()
    weapons: tuple[WeaponFigures, ...] = Field(default=(), max_length=2)

    def rated(self) -> Equipment:
        unpowered = 3 if "infantry" in self.traits else 1
        fastest = 60 if "helicopter" in self.traits else 24
        return Equipment(
            short=self.short,
            role=self.role,
            speed=_within(self.road_kmh / _KMH_PER_POINT, 1, fastest) if self.road_kmh else unpowered,
            armour=self.armour_mm.rated() if self.armour_mm else None,
            traits=self.traits,
            weapons=tuple(weapon.rated() for weapon in self.weapons),
        )
