"""A type of vehicle, squad or gun, and what it is worth."""

import json
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from engine.model.fields import Declared, Unset, number
from engine.model.records import Entry
from engine.model.words import half_up

LONGEST_DIRECT_RANGE = 16

STAYS_DRY = 0
FORDS = 1
SWIMS = 2

Advantage = Literal[
    "amphibious", "fording", "helicopter", "stabilised", "night_vision", "thermal", "smoke_shells", "smoke_mortars",
    "anti_aircraft", "engineer", "concealable",
]  # fmt: skip
Drawback = Literal["road_bound", "facing_critical", "fragile"]
Trait = Literal["vehicle", "infantry", "transport", Advantage, Drawback]
Role = Literal[
    "tank",
    "tank_destroyer",
    "recon",
    "artillery",
    "anti_air",
    "carrier",
    "infantry",
    "engineer",
    "anti_tank",
    "mortar",
    "helicopter",
]

_PRICES = dict.fromkeys(get_args(Advantage), 0.1) | dict.fromkeys(get_args(Drawback), -0.1)
"""The share of its value that each trait adds to a type."""


class Weapon(Declared):
    """A gun, a missile or small arms. Its direct range is the length of `hit`."""

    name: str = "Rifles"
    soft: int = number(2, "Soft attack", 0, 10, "Its power against anything unarmoured.")
    rate: int = number(3, "Rate of fire", 1, 6, "About how often it fires in a turn.")
    hit: tuple[Annotated[int, Field(ge=0, le=90)], ...] = Field(
        default=(70, 30), title="Hit chance (%)", description="At 1, 2, 3… hexes.", max_length=LONGEST_DIRECT_RANGE
    )
    hard: tuple[Annotated[int, Field(ge=0, le=60)], ...] = Field(
        default=(),
        title="Hard attack",
        description="Against armour, at 1, 2, 3… hexes.",
        max_length=LONGEST_DIRECT_RANGE,
    )
    indirect: int = number(0, "Indirect range", 0, 120, "In hexes. 0 if it fires only at what it sees.")
    air_only: bool = Field(default=False, title="Only against aircraft")

    def hard_at(self, distance: int) -> int:
        """Its hard attack at a range, or 0 if it has none there."""
        return self.hard[distance - 1] if distance <= len(self.hard) else 0

    def worth(self) -> float:
        """What it adds to its type's points. Hard attack is priced at two hexes, or at one if it reaches no further."""
        reach = len(self.hit)
        hard = self.hard_at(2 if reach > 1 else 1)
        # The divisors put fire on one scale with speed and armour.
        direct = self.rate * (self.soft + hard) * math.sqrt(reach) / 6
        indirect = self.soft * self.indirect / 20
        return direct + indirect


class Armour(Declared):
    """The ratings of a type's plate. The rear counts as the side."""

    front: int = number(1, "Front", 0, 60)
    side: int = number(1, "Side", 0, 60)


class Equipment(Declared):
    """A row of a scenario's equipment list."""

    short: str = Field(default="", title="Name on counters")
    role: Role = Field(default="infantry", description="It chooses the counter's symbol.")
    speed: int = number(3, "Speed", 1, 60, "Movement points a turn. A road hex costs 1.")
    armour: Annotated[Armour | None, Unset("Unarmoured")] = None
    traits: tuple[Trait, ...] = Field(default=(), title="Characteristics")
    weapons: tuple[Weapon, ...] = Field(default=(), max_length=2)
    value: Annotated[int | None, Field(ge=1, le=9999), Unset("Calculated")] = Field(default=None, title="Points")

    def worth(self) -> int:
        """The points for one piece: as set, or else calculated from its ratings and traits."""
        if self.value is not None:
            return self.value
        armour = (self.armour.front + self.armour.side) / 2 if self.armour else 0
        without_traits = self.speed / 2 + armour + sum(weapon.worth() for weapon in self.weapons)
        surcharge = sum(_PRICES.get(trait, 0) for trait in dict.fromkeys(self.traits))
        return max(1, half_up(without_traits * (1 + surcharge)))


class Mobility(NamedTuple):
    """All that decides what a step costs."""

    road_bound: bool
    wading: int
    """`STAYS_DRY`, `FORDS` or `SWIMS`. A helicopter counts as swimming."""
    flying: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class UnitType:
    """A type of equipment as the rules use it."""

    id: str
    name: str
    short: str
    role: Role
    speed: int
    armour: Armour | None
    traits: frozenset[str]
    weapons: tuple[Weapon, ...]
    value: int
    mobility: Mobility
    direct_range: int
    indirect_range: int

    @staticmethod
    def of(entry: Entry) -> "UnitType":
        """The type for a row. Equal rows give one object, so that what is worked out about it serves many games."""
        return _unit_type(entry.id, entry.title, json.dumps(entry.data))

    @property
    def has_sections(self) -> bool:
        """Whether the rule `vehicle_damage` applies to it."""
        return self.armour is not None and "vehicle" in self.traits and not self.traits & {"fragile", "helicopter"}


def _mobility(traits: frozenset[str]) -> Mobility:
    if "helicopter" in traits:
        return Mobility(road_bound=False, wading=SWIMS, flying=True)
    if "amphibious" in traits:
        wading = SWIMS
    elif "fording" in traits:
        wading = FORDS
    else:
        wading = STAYS_DRY
    return Mobility("road_bound" in traits, wading)


@lru_cache(maxsize=2048)
def _unit_type(id: str, name: str, data: str) -> UnitType:
    """Read a type from its data as JSON text. Fragile equipment counts as armoured, with armour 0."""
    equipment = Equipment.model_validate(json.loads(data))
    traits = frozenset[str](equipment.traits)
    weapons = equipment.weapons
    return UnitType(
        id=id,
        name=name,
        short=equipment.short or name,
        role=equipment.role,
        speed=equipment.speed,
        armour=Armour(front=0, side=0) if "fragile" in traits else equipment.armour,
        traits=traits,
        weapons=weapons,
        value=equipment.worth(),
        mobility=_mobility(traits),
        direct_range=max((len(weapon.hit) for weapon in weapons), default=0),
        indirect_range=max((weapon.indirect for weapon in weapons), default=0),
    )
