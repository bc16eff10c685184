"""The orders that a player can give."""

from typing import Literal

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import CountryId, Declared, Direction, UnitId
from engine.play.kernel.leaving import Leave
from engine.play.orders import Order

AssetKind = Literal["air", "partisans", "minefield", "strongpoint"]
Support = Literal["leader", "sortie", "barrage", "carpet"]
UnitAction = Literal["entrench", "extend", "replace", "detach", "truck", "rail", "land", "skip"]
BridgeWork = Literal["blow", "repair", "build"]

ASSET_TITLES: dict[AssetKind, str] = {
    "air": "Air interdiction",
    "partisans": "Partisans",
    "minefield": "Minefield",
    "strongpoint": "Strongpoint",
}
_ACTION_NAMES = {"truck": "board trucks", "rail": "board a train", "replace": "replacement"}


class Move(Order):
    """Move as far towards a hex as the OPs allow."""

    kind = "move"
    unit: UnitId
    to: Hex
    company: tuple[UnitId, ...] = Field(default=(), title="Together with")


class Leg(Declared):
    """One unit's move in a march."""

    unit: UnitId
    to: Hex


class March(Order):
    """Several moves, one after another. Any that has become impossible is passed over."""

    kind = "march"
    legs: tuple[Leg, ...] = ()
    aim: Hex | None = None
    """The hex that the units are closing on."""
    rest: bool = False
    """Whether every unit of the seat's then gets the skip mark."""


class Attack(Order):
    """Attack a hex with units that are next to it, and with any guns and assets."""

    kind = "attack"
    at: Hex
    units: tuple[UnitId, ...]
    """Combat units and artillery."""
    support: tuple[Support, ...] = ()


class Act(Order):
    """Something that a unit does where it stands."""

    kind = "act"
    unit: UnitId
    deed: UnitAction

    @property
    def name(self) -> str:
        return _ACTION_NAMES.get(self.deed, self.deed)


class Sail(Order):
    """Go by sea transport from one port to another."""

    kind = "sail"
    unit: UnitId
    to: Hex


class Bridge(Order):
    """Blow, repair or build the bridge on one side of a unit's hex."""

    kind = "bridge"
    unit: UnitId
    direction: Direction
    work: BridgeWork


class Shell(Order):
    """Bombard the strongpoint in a hex, or interdict the hex."""

    kind = "shell"
    unit: UnitId
    at: Hex
    interdict: bool = False


class Place(Order):
    """Put one of a country's assets on the map."""

    kind = "place"
    country: CountryId
    asset: AssetKind
    at: Hex


class Lift(Place):
    """Take back what was placed this turn."""

    kind = "lift"


class EndTurn(Order):
    """Finish the seat's turn."""

    kind = "end_turn"


ORDERS = Move, March, Attack, Act, Sail, Bridge, Shell, Place, Lift, Leave, EndTurn
