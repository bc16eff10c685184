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


class Weapon(Declared):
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
        return self.hard[distance - 1] if distance <= len(self.hard) else 0

    def worth(self) -> float:
        """A weapon that reaches only one hex is priced by its hard attack there."""
        reach = len(self.hit)
        direct = self.rate * (self.soft + self.hard_at(min(2, max(reach, 1)))) * math.sqrt(reach) / 6
        return direct + self.soft * self.indirect / 20


class Armour(Declared):
    front: int = number(1, "Front", 0, 60)
    side: int = number(1, "Side", 0, 60)


class Equipment(Declared):
    short: str = Field(default="", title="Name on counters")
    role: Role = Field(default="infantry", description="It chooses the counter's symbol.")
    speed: int = number(3, "Speed", 1, 60, "Movement points a turn. A road hex costs 1.")
    armour: Annotated[Armour | None, Unset("Unarmoured")] = None
    traits: tuple[Trait, ...] = Field(default=(), title="Characteristics")
    weapons: tuple[Weapon, ...] = Field(default=(), max_length=2)
    value: Annotated[int | None, Field(ge=1, le=9999), Unset("Calculated")] = Field(default=None, title="Points")

    def worth(self) -> int:
        if self.value is not None:
            return self.value
        armour = (self.armour.front + self.armour.side) / 2 if self.armour else 0
        plain = self.speed / 2 + armour + sum(weapon.worth() for weapon in self.weapons)
        return max(1, half_up(plain * (1 + sum(_PRICES.get(trait, 0) for trait in dict.fromkeys(self.traits)))))


class Mobility(NamedTuple):
    """All that decides what a step costs."""

    road_bound: bool
    wading: int
    """0 stays dry, 1 fords and 2 swims. A helicopter has 2."""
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
        """Equal entries give the same object, so that what is worked out about it serves many games."""
        return _kit(entry.id, entry.title, json.dumps(entry.data))

    @property
    def has_sections(self) -> bool:
        """Whether the rule `vehicle_damage` applies to it."""
        return self.armour is not None and "vehicle" in self.traits and not self.traits & {"fragile", "helicopter"}


@lru_cache(maxsize=2048)
def _kit(id: str, name: str, data: str) -> UnitType:
    """Fragile equipment counts as armoured, with armour 0."""
    equipment = Equipment.model_validate(json.loads(data))
    traits = frozenset[str](equipment.traits)
    weapons = equipment.weapons
    overland = Mobility("road_bound" in traits, 2 if "amphibious" in traits else int("fording" in traits))
    return UnitType(
        id,
        name,
        equipment.short or name,
        equipment.role,
        equipment.speed,
        Armour(front=0, side=0) if "fragile" in traits else equipment.armour,
        traits,
        weapons,
        equipment.worth(),
        Mobility(False, 2, True) if "helicopter" in traits else overland,
        max((len(weapon.hit) for weapon in weapons), default=0),
        max((weapon.indirect for weapon in weapons), default=0),
    )
