"""A unit in a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, Self

from engine.model.fields import Data
from engine.model.records import Unit
from engine.play.kernel.saving import Converted, Made, Saveable, Saved
from engine.rules.tactical.schema.equipment import UnitType, Weapon
from engine.rules.tactical.schema.orders import Duty
from engine.rules.tactical.schema.record_fields import Establishment
from engine.rules.tactical.state.vehicles import Damage

FULL_LOAD = 10
"""Ammunition is counted in tenths."""

RACKS = 4
"""A unit has a rack of ammunition for each weapon: two for its transport, and then two for its own type."""
FIRST_CARRIER_RACK = 0
FIRST_OWN_RACK = 2

UNAIDED = 0
NIGHT_VISION = 1
THERMAL = 2

Fighting = tuple[tuple[UnitType, int], ...]
"""Types of equipment, each with how many pieces there are."""


def is_main_gun(rack: int) -> bool:
    """Whether a rack feeds the first weapon of its type."""
    return rack in (FIRST_CARRIER_RACK, FIRST_OWN_RACK)


class WrittenOrder(NamedTuple):
    """A unit's written order. The first cell is its goal, and is dropped when it is reached if more follow."""

    duty: Duty = "hold"
    cells: tuple[int, ...] = ()
    leader: str = ""


class Leading(NamedTuple):
    """What a unit gains from its own ace, and from the best leader in reach."""

    ace_hits: int
    leader_hits: int
    """The percentages by which each raises its hit chances."""
    control: int
    morale: int

    @property
    def hit_bonuses(self) -> dict[str, int]:
        """Those of the percentages that it has, by cause."""
        bonuses = {"ace": self.ace_hits, "leader": self.leader_hits}
        return {cause: bonus for cause, bonus in bonuses.items() if bonus}

    def raised(self, chance: float) -> float:
        """A chance of a hit with both bonuses."""
        return min(chance * (100 + self.ace_hits + self.leader_hits) / 100, 1)


class Mounting(NamedTuple):
    """One of a unit's weapons, on all the pieces that carry it."""

    unit_type: UnitType
    pieces: int
    weapon: Weapon
    rack: int


@dataclass(frozen=True, slots=True)
class _Outfit:
    """The fields of a `TacticalUnit` that follow from its equipment."""

    fighting: Fighting
    weapons: tuple[Mounting, ...]
    mover: UnitType
    traits: frozenset[str]
    vision: int
    value: int
    direct_range: int
    indirect_range: int


def _vision(traits: frozenset[str]) -> int:
    if "thermal" in traits:
        return THERMAL
    return NIGHT_VISION if "night_vision" in traits else UNAIDED


@lru_cache(maxsize=4096)
def _outfit(own_type: UnitType, pieces: int, carrier: UnitType | None, carriers: int, mounted: bool) -> _Outfit:
    carrier_only = mounted or not pieces
    fighting = []
    if carrier and carriers:
        fighting.append((carrier, carriers))
    if not carrier_only:
        fighting.append((own_type, pieces))
    weapons = []
    for unit_type, count in fighting:
        first_rack = FIRST_CARRIER_RACK if unit_type is carrier else FIRST_OWN_RACK
        for rack, weapon in enumerate(unit_type.weapons, start=first_rack):
            weapons.append(Mounting(unit_type, count, weapon, rack))
    traits = frozenset(trait for unit_type, _ in fighting for trait in unit_type.traits)
    carrier_value = carrier.value * carriers if carrier else 0
    return _Outfit(
        fighting=tuple(fighting),
        weapons=tuple(weapons),
        mover=carrier if carrier and carrier_only else own_type,
        traits=traits,
        vision=_vision(traits),
        value=own_type.value * pieces + carrier_value,
        direct_range=max((unit_type.direct_range for unit_type, _ in fighting), default=0),
        indirect_range=max((unit_type.indirect_range for unit_type, _ in fighting), default=0),
    )


_TYPE_BY_ID = Converted(
    str | None,
    lambda unit_type: unit_type.id if unit_type else None,
    lambda id, state: None if id is None else state.unit_types[id],
)


@dataclass(slots=True, eq=False)
class TacticalUnit(Saveable):
    """A platoon or battery. `unit_type` is its only type or, of two, the slower; the faster is the `carrier`.

    Call `refit` after changing its pieces, its transport or whether it is mounted.
    """

    SAVED = (
        "id", "side", "formation", "cell", "facing", Saved("kit", _TYPE_BY_ID, "unit_type"), "pieces",
        Saved("carrier", _TYPE_BY_ID), "carriers", "mounted", "full_strength", "static", "moving", "hold_fire",
        "hidden", "points", "moved", "volleys", "remounted", "resting", "screened", "ammunition", "last_range",
        "damage", "written", "gun_fired", "shot_at", "moved_before", "gun_fired_before", "shot_at_before",
        "quiet_turns",
    )  # fmt: skip

    id: str
    side: int
    formation: str
    """Empty for a contact."""
    cell: int
    facing: int
    unit_type: UnitType
    pieces: int
    carrier: UnitType | None
    carriers: int
    mounted: bool
    full_strength: int
    static: bool = True
    """Whether it has settled in its hex, with its engines off."""
    moving: bool = False
    """Whether it is a moving target: it has moved this turn, or moved last turn and has not yet been activated."""
    hold_fire: bool = False
    hidden: bool = False
    points: int = 0
    """The movement points that it has left, which pay for firing too."""
    moved: bool = False
    volleys: int = 0
    remounted: bool = False
    """Whether it has mounted or dismounted this turn."""
    resting: bool = False
    screened: bool = False
    """Whether it has used its smoke mortars this turn."""
    ammunition: list[int] = field(default_factory=lambda: [FULL_LOAD] * RACKS)
    last_range: int = 0
    """The range of its last shot with a main gun."""
    damage: tuple[Damage, ...] = ()
    written: WrittenOrder = WrittenOrder()  # noqa: RUF009 - A tuple is safe to share.
    gun_fired: bool = False
    """Whether it has fired a main gun this turn."""
    shot_at: bool = False
    moved_before: bool = False
    gun_fired_before: bool = False
    shot_at_before: bool = False
    """These three are for last turn."""
    quiet_turns: int = 0
    """How many whole turns it has been moving, or been stationary, without firing or being fired on."""
    leading: Leading | None = None
    """What named leaders do for it where it stands, if anything. A contact never has any."""

    fighting: Fighting = field(init=False)
    """The types that fight and can be hit, transport first. Passengers are left out."""
    weapons: tuple[Mounting, ...] = field(init=False)
    """The weapons of those types."""
    mover: UnitType = field(init=False)
    """The type that sets the pace."""
    traits: frozenset[str] = field(init=False)
    flying: bool = field(init=False)
    vision: int = field(init=False)
    """`UNAIDED`, `NIGHT_VISION` or `THERMAL`."""
    value: int = field(init=False)
    direct_range: int = field(init=False)
    indirect_range: int = field(init=False)

    def refit(self) -> None:
        """Work out what follows from its equipment. It is copied into fields, since they are read all the time."""
        outfit = _outfit(self.unit_type, self.pieces, self.carrier, self.carriers, self.mounted)
        self.fighting = outfit.fighting
        self.weapons = outfit.weapons
        self.mover = outfit.mover
        self.traits = outfit.traits
        self.flying = outfit.mover.mobility.flying
        self.vision = outfit.vision
        self.value = outfit.value
        self.direct_range = outfit.direct_range
        self.indirect_range = outfit.indirect_range

    def __post_init__(self) -> None:
        self.refit()

    def after_restore(self) -> None:
        self.refit()

    @classmethod
    def of(
        cls, record: Unit, unit_types: Mapping[str, UnitType], side: int = 0, cell: int = 0, supply: int = FULL_LOAD
    ) -> Self:
        """A scenario's unit as it starts. Helicopters whose passengers start on foot have already left."""
        given = Establishment.model_validate(record.data)
        unit_type = unit_types[given.equipment]
        pieces = given.pieces
        carrier = unit_types[given.transport] if given.transport and given.transports else None
        carriers = given.transports if carrier else 0
        if carrier and carrier.speed < unit_type.speed:
            unit_type, carrier = carrier, unit_type
            pieces, carriers = carriers, pieces
        if carrier and carrier.mobility.flying and not given.mounted:
            carrier = None
            carriers = 0
        load = min(max(supply + given.ammunition, 1), FULL_LOAD)
        return cls(
            id=record.id,
            side=side,
            formation=record.formation,
            cell=cell,
            facing=record.facing,
            unit_type=unit_type,
            pieces=pieces,
            carrier=carrier,
            carriers=carriers,
            mounted=given.mounted and carrier is not None,
            full_strength=pieces,
            hold_fire=given.hold_fire,
            ammunition=[load] * RACKS,
        )

    def as_contact(self) -> "TacticalUnit":
        """What the enemy can tell by looking. Its formation, passengers, orders, damage and readiness are left out."""
        unit_type, pieces = self.fighting[-1]
        only_carriers_show = unit_type is self.carrier
        return TacticalUnit(
            id=self.id,
            side=self.side,
            formation="",
            cell=self.cell,
            facing=self.facing,
            unit_type=unit_type,
            pieces=pieces,
            carrier=None if only_carriers_show else self.carrier,
            carriers=0 if only_carriers_show else self.carriers,
            mounted=False,
            full_strength=pieces,
            static=self.static,
            moving=self.moving,
        )

    def armed(self) -> list[Mounting]:
        """The weapons that have ammunition."""
        return [mounting for mounting in self.weapons if self.ammunition[mounting.rack]]

    @property
    def alive(self) -> bool:
        return self.pieces + self.carriers > 0

    @property
    def fresh(self) -> bool:
        """Whether it has neither moved nor fired this turn."""
        return not self.moved and not self.volleys

    @property
    def morale_bonus(self) -> int:
        """What a leader adds to its formation's morale in its own tests."""
        return self.leading.morale if self.leading else 0

    @property
    def under_fire(self) -> bool:
        """Whether it has been shot at in this turn or the last."""
        return self.shot_at or self.shot_at_before

    def damaged(self, unit_type: UnitType) -> list[Damage]:
        """Its damaged vehicles of one type."""
        return [vehicle for vehicle in self.damage if vehicle.unit_type == unit_type.id]

    @property
    def allowance(self) -> int:
        """Its movement points for a turn: those of its slowest vehicle that can move at all."""
        speed = self.mover.speed
        if not self.damage:
            return speed
        for unit_type, _ in self.fighting:
            for vehicle in self.damaged(unit_type):
                if not vehicle.immobile:
                    speed = min(speed, vehicle.speed(unit_type.speed))
        return speed

    def _damaged_fighters(self) -> list[Damage]:
        return [vehicle for unit_type, _ in self.fighting for vehicle in self.damaged(unit_type)]

    def _fighting_pieces(self) -> int:
        return sum(count for _, count in self.fighting)

    @property
    def stranded(self) -> list[Damage]:
        """The vehicles that it would have to abandon to leave its hex."""
        return [vehicle for vehicle in self._damaged_fighters() if vehicle.immobile]

    @property
    def is_stuck(self) -> bool:
        """Whether none of its vehicles can move."""
        return bool(self.damage) and len(self.stranded) == self._fighting_pieces()

    @property
    def can_turn(self) -> bool:
        """Whether any of its pieces has the power to turn."""
        if not self.damage:
            return True
        return sum(vehicle.powerless for vehicle in self._damaged_fighters()) < self._fighting_pieces()

    @property
    def is_leaderless(self) -> bool:
        """Whether every piece has lost its commander."""
        lost = sum("commander" in vehicle.dead for vehicle in self._damaged_fighters())
        return lost == self._fighting_pieces()


def _blank(stored: Data, state: Any) -> TacticalUnit:
    """A unit with only what cannot have a default, for the rest to be loaded into."""
    return TacticalUnit(
        id=stored["id"],
        side=stored["side"],
        formation=stored["formation"],
        cell=stored["cell"],
        facing=0,
        unit_type=state.unit_types[stored["kit"]],
        pieces=1,
        carrier=None,
        carriers=0,
        mounted=False,
        full_strength=1,
    )


SAVED_UNITS = Made(_blank)
"""The codec for a list of units."""
