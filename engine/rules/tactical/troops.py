"""A unit in a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Self

from engine.model.fields import Data
from engine.model.records import Unit
from engine.play.views import CounterFace, Facts, Symbol
from engine.rules.tactical.declared import Establishment
from engine.rules.tactical.equipment import Kit, Weapon

FULL_LOAD = 10

_SYMBOLS: dict[str, Symbol] = {
    "tank": "armour",
    "tank_destroyer": "tank_destroyer",
    "recon": "recon",
    "artillery": "artillery",
    "anti_air": "anti_air",
    "carrier": "transport",
    "infantry": "infantry",
    "engineer": "engineer",
    "anti_tank": "anti_tank",
    "mortar": "mortar",
}


@dataclass(slots=True, eq=False)
class Troop:
    """`kit` is the unit's only type or, of two, the slower. The faster is the `carrier`."""

    id: str
    side: int
    formation: str
    cell: int
    facing: int
    kit: Kit
    pieces: int
    carrier: Kit | None
    carriers: int
    mounted: bool
    full_strength: int
    static: bool = True
    moving: bool = False
    """Whether it is a moving target: it has moved this turn, or moved last turn and has not yet had its go."""
    hold_fire: bool = False
    points: int = 0
    moved: bool = False
    volleys: int = 0
    remounted: bool = False
    resting: bool = False
    ammunition: list[int] = field(default_factory=lambda: [FULL_LOAD] * 4)
    """In tenths, for the transport's two weapons and then the other type's."""

    @classmethod
    def of(cls, unit: Unit, kits: Mapping[str, Kit], side: int = 0, cell: int = 0, supply: int = FULL_LOAD) -> Self:
        given = Establishment.model_validate(unit.data)
        kit, pieces = kits[given.equipment], given.pieces
        carrier = kits[given.transport] if given.transport and given.transports else None
        carriers = given.transports if carrier else 0
        if carrier and carrier.speed < kit.speed:
            kit, pieces, carrier, carriers = carrier, carriers, kit, pieces
        mounted = given.mounted and carrier is not None
        troop = cls(unit.id, side, unit.formation, cell, unit.facing, kit, pieces, carrier, carriers, mounted, pieces)
        troop.hold_fire = given.hold_fire
        troop.ammunition = [min(max(supply + given.ammunition, 1), FULL_LOAD)] * 4
        return troop

    def as_contact(self) -> "Troop":
        """What the enemy can tell by looking. Its formation, passengers, orders and readiness are left out."""
        kit, pieces = self.fighting()[-1]
        carrier, carriers = (self.carrier, self.carriers) if kit is not self.carrier else (None, 0)
        return Troop(
            self.id, self.side, "", self.cell, self.facing, kit, pieces, carrier, carriers, False, pieces,
            self.static, self.moving,
        )  # fmt: skip

    def snapshot(self) -> Data:
        state = {part.name: getattr(self, part.name) for part in fields(self)} | {"ammunition": list(self.ammunition)}
        return state | {"kit": self.kit.id, "carrier": self.carrier.id if self.carrier else None}

    @classmethod
    def restored(cls, state: Data, kits: Mapping[str, Kit]) -> Self:
        carrier = kits[state["carrier"]] if state["carrier"] is not None else None
        state = state | {"kit": kits[state["kit"]], "carrier": carrier, "ammunition": list(state["ammunition"])}
        return cls(**state)

    def fighting(self) -> list[tuple[Kit, int]]:
        """The types that fight and can be hit, with their counts, transport first. Passengers are ignored."""
        carried = [(self.carrier, self.carriers)] if self.carrier and self.carriers else []
        return carried if self.mounted or not self.pieces else [*carried, (self.kit, self.pieces)]

    def armed(self) -> list[tuple[Kit, int, Weapon, int]]:
        """Each weapon that can fire: its type, how many there are, the weapon and its place in `ammunition`."""
        return [
            (kit, pieces, weapon, rack)
            for kit, pieces in self.fighting()
            for rack, weapon in enumerate(kit.weapons, start=0 if kit is self.carrier else 2)
            if self.ammunition[rack]
        ]

    @property
    def mover(self) -> Kit:
        """The type that sets the pace."""
        return self.carrier if self.carrier and (self.mounted or not self.pieces) else self.kit

    @property
    def alive(self) -> bool:
        return self.pieces + self.carriers > 0

    @property
    def fresh(self) -> bool:
        """Whether it has neither moved nor fired this turn."""
        return not self.moved and not self.volleys

    @property
    def value(self) -> int:
        return self.kit.value * self.pieces + (self.carrier.value * self.carriers if self.carrier else 0)

    @property
    def direct_range(self) -> int:
        if self.carrier is None or not self.carriers:
            return self.kit.direct_range
        return max(self.mover.direct_range, self.carrier.direct_range)

    def has(self, trait: str) -> bool:
        return any(trait in kit.traits for kit, _ in self.fighting())

    def face(self) -> CounterFace:
        kit, pieces = (self.kit, self.pieces) if self.pieces else self.fighting()[0]
        symbol = _SYMBOLS[kit.role]
        if symbol == "infantry" and self.carrier and self.carriers:
            symbol = "mechanised" if self.carrier.armour else "motorised"
        echelon = "••" if self.full_strength < 3 else "•••" if self.full_strength < 8 else "I"
        return CounterFace(symbol, kit.short, echelon, pieces, max(pieces, self.full_strength))

    def report(self) -> Facts:
        """Its equipment, type by type."""
        facts: Facts = []
        for kit, count in (self.kit, self.pieces), (self.carrier, self.carriers):
            if kit and count:
                armour = f"armour {kit.armour.front}/{kit.armour.side}" if kit.armour else "unarmoured"
                facts.append((f"{count} × {kit.short}", f"{kit.name}: speed {kit.speed}, {armour}"))
                facts += [(weapon.name, _weapon_summary(weapon)) for weapon in kit.weapons]
        return [*facts, ("Value", f"{self.value:,} points")]


def kit_report(kit: Kit) -> Facts:
    return [
        ("Speed", str(kit.speed)),
        ("Armour", f"front {kit.armour.front}, side {kit.armour.side}" if kit.armour else "None"),
        *((weapon.name, _weapon_summary(weapon)) for weapon in kit.weapons),
        ("Characteristics", ", ".join(sorted(kit.traits)).replace("_", " ") or "None"),
        ("Value", f"{kit.value:,} points"),
    ]


def _weapon_summary(weapon: Weapon) -> str:
    parts = [f"range {len(weapon.hit)}", f"rate {weapon.rate}", f"soft {weapon.soft}"]
    parts += [f"hard {weapon.hard[0]}"] if any(weapon.hard) else []
    parts += [f"indirect {weapon.indirect}"] if weapon.indirect else []
    return ", ".join(parts)
