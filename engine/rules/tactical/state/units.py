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


class Written(NamedTuple):
    """A unit's written order. The first cell is its goal, and is dropped when it is reached if more follow."""

    duty: Duty = "hold"
    cells: tuple[int, ...] = ()
    leader: str = ""


_KIT_BY_ID = Converted(
    str | None,
    lambda kit: kit.id if kit else None,
    lambda id, state: None if id is None else state.kits[id],
)


@lru_cache(maxsize=4096)
def _fitted(kit: UnitType, pieces: int, carrier: UnitType | None, carriers: int, mounted: bool) -> tuple[Any, ...]:
    """The fields of a `TacticalUnit` that follow from its equipment, in their order."""
    carried = ((carrier, carriers),) if carrier and carriers else ()
    fighting = carried if mounted or not pieces else (*carried, (kit, pieces))
    weapons = tuple(
        (one, count, weapon, rack)
        for one, count in fighting
        for rack, weapon in enumerate(one.weapons, start=0 if one is carrier else 2)
    )
    mover = carrier if carrier and (mounted or not pieces) else kit
    traits = frozenset(trait for one, _ in fighting for trait in one.traits)
    return (
        fighting,
        weapons,
        mover,
        traits,
        mover.mobility.flying,
        2 if "thermal" in traits else int("night_vision" in traits),
        kit.value * pieces + (carrier.value * carriers if carrier else 0),
        max((one.direct_range for one, _ in fighting), default=0),
        max((one.indirect_range for one, _ in fighting), default=0),
    )


@dataclass(slots=True, eq=False)
class TacticalUnit(Saveable):
    """`kit` is the unit's only type or, of two, the slower. The faster is the `carrier`.

    Call `refit` after changing its pieces, its transport or whether it is mounted.
    """

    SAVED = (
        "id", "side", "formation", "cell", "facing", Saved("kit", _KIT_BY_ID), "pieces", Saved("carrier", _KIT_BY_ID),
        "carriers", "mounted", "full_strength", "static", "moving", "hold_fire", "hidden", "points", "moved", "volleys",
        "remounted", "resting", "screened", "ammunition", "last_range", "damage", "written", "gun_fired", "shot_at",
        "moved_before", "gun_fired_before", "shot_at_before", "quiet_turns",
    )  # fmt: skip

    id: str
    side: int
    formation: str
    cell: int
    facing: int
    kit: UnitType
    pieces: int
    carrier: UnitType | None
    carriers: int
    mounted: bool
    full_strength: int
    static: bool = True
    moving: bool = False
    """Whether it is a moving target: it has moved this turn, or moved last turn and has not yet had its go."""
    hold_fire: bool = False
    hidden: bool = False
    points: int = 0
    moved: bool = False
    volleys: int = 0
    remounted: bool = False
    resting: bool = False
    screened: bool = False
    """Whether it has used its smoke mortars this turn."""
    ammunition: list[int] = field(default_factory=lambda: [FULL_LOAD] * 4)
    """In tenths, for the transport's two weapons and then the other type's."""
    last_range: int = 0
    """Of its last shot with a main gun."""
    damage: tuple[Damage, ...] = ()
    written: Written = field(default_factory=Written)
    gun_fired: bool = False
    shot_at: bool = False
    moved_before: bool = False
    """Last turn, as are the next two."""
    gun_fired_before: bool = False
    shot_at_before: bool = False
    quiet_turns: int = 0
    """How many whole turns it has been moving, or been stationary, without firing or being fired on."""

    fighting: tuple[tuple[UnitType, int], ...] = field(init=False)
    """The types that fight and can be hit, with their counts, transport first. Passengers are ignored."""
    weapons: tuple[tuple[UnitType, int, Weapon, int], ...] = field(init=False)
    """Each weapon of those: its type, how many there are, the weapon and its place in `ammunition`."""
    mover: UnitType = field(init=False)
    """The type that sets the pace."""
    traits: frozenset[str] = field(init=False)
    flying: bool = field(init=False)
    vision: int = field(init=False)
    """0 unaided, 1 with night vision and 2 with thermal sights."""
    value: int = field(init=False)
    direct_range: int = field(init=False)
    indirect_range: int = field(init=False)

    def __post_init__(self) -> None:
        self.refit()

    def refit(self) -> None:
        (
            self.fighting, self.weapons, self.mover, self.traits, self.flying, self.vision, self.value,
            self.direct_range, self.indirect_range,
        ) = _fitted(self.kit, self.pieces, self.carrier, self.carriers, self.mounted)  # fmt: skip

    @classmethod
    def of(
        cls, unit: Unit, kits: Mapping[str, UnitType], side: int = 0, cell: int = 0, supply: int = FULL_LOAD
    ) -> Self:
        """Helicopters that start with their passengers already landed have left."""
        given = Establishment.model_validate(unit.data)
        kit = kits[given.equipment]
        pieces = given.pieces
        carrier = kits[given.transport] if given.transport and given.transports else None
        carriers = given.transports if carrier else 0
        if carrier and carrier.speed < kit.speed:
            kit, pieces, carrier, carriers = carrier, carriers, kit, pieces
        if carrier and carrier.mobility.flying and not given.mounted:
            carrier = None
            carriers = 0
        mounted = given.mounted and carrier is not None
        troop = cls(unit.id, side, unit.formation, cell, unit.facing, kit, pieces, carrier, carriers, mounted, pieces)
        troop.hold_fire = given.hold_fire
        troop.ammunition = [min(max(supply + given.ammunition, 1), FULL_LOAD)] * 4
        return troop

    def as_contact(self) -> "TacticalUnit":
        """What the enemy can tell by looking. Its formation, passengers, orders, damage and readiness are left out."""
        kit, pieces = self.fighting[-1]
        carrier, carriers = (self.carrier, self.carriers) if kit is not self.carrier else (None, 0)
        return TacticalUnit(
            self.id, self.side, "", self.cell, self.facing, kit, pieces, carrier, carriers, False, pieces,
            self.static, self.moving,
        )  # fmt: skip

    def after_restore(self) -> None:
        self.refit()

    def armed(self) -> list[tuple[UnitType, int, Weapon, int]]:
        """The weapons that have ammunition."""
        return [mounting for mounting in self.weapons if self.ammunition[mounting[3]]]

    @property
    def alive(self) -> bool:
        return self.pieces + self.carriers > 0

    @property
    def fresh(self) -> bool:
        """Whether it has neither moved nor fired this turn."""
        return not self.moved and not self.volleys

    @property
    def under_fire(self) -> bool:
        return self.shot_at or self.shot_at_before

    def damaged(self, kit: UnitType) -> list[Damage]:
        return [vehicle for vehicle in self.damage if vehicle.kit == kit.id]

    @property
    def allowance(self) -> int:
        """Its movement points for a turn: those of its slowest vehicle that can move at all."""
        if not self.damage:
            return self.mover.speed
        mobile = (
            damage.speed(kit.speed) for kit, _ in self.fighting for damage in self.damaged(kit) if not damage.immobile
        )
        return min([self.mover.speed, *mobile])

    @property
    def stranded(self) -> list[Damage]:
        """The vehicles that it would have to abandon to leave its hex."""
        return [vehicle for kit, _ in self.fighting for vehicle in self.damaged(kit) if vehicle.immobile]

    @property
    def is_stuck(self) -> bool:
        return bool(self.damage) and len(self.stranded) == sum(count for _, count in self.fighting)

    @property
    def is_leaderless(self) -> bool:
        """Whether every piece has lost its commander."""
        lost = sum("commander" in vehicle.dead for kit, _ in self.fighting for vehicle in self.damaged(kit))
        return lost == sum(count for _, count in self.fighting)


def _blank(stored: Data, state: Any) -> TacticalUnit:
    """A unit with only what cannot have a default, for the rest to be loaded into."""
    kit = state.kits[stored["kit"]]
    return TacticalUnit(stored["id"], stored["side"], stored["formation"], stored["cell"], 0, kit, 1, None, 0, False, 1)


SAVED_UNITS = Made(_blank)
"""The codec for a list of units."""
