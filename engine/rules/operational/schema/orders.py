"""The orders that a player can give."""

from typing import Literal

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import CountryId, Declared, Direction, UnitId
from engine.play.orders import Order

AssetKind = Literal["air", "partisans", "minefield", "strongpoint"]
Support = Literal["leader", "sortie", "barrage", "carpet"]
Deed = Literal["entrench", "extend", "replace", "detach", "truck", "rail", "land", "skip"]
Work = Literal["blow", "repair", "build"]


class Move(Order):
    """As far towards a hex as the OPs allow."""

    kind = "move"
    unit: UnitId
    to: Hex
    company: tuple[UnitId, ...] = Field(default=(), title="Together with")


class Leg(Declared):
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
    kind = "attack"
    at: Hex
    units: tuple[UnitId, ...]
    """Combat units and artillery."""
    support: tuple[Support, ...] = ()


class Act(Order):
    """Something that a unit does where it stands."""

    kind = "act"
    unit: UnitId
    deed: Deed

    @property
    def name(self) -> str:
        return {"truck": "board trucks", "rail": "board a train", "replace": "replacement"}.get(self.deed, self.deed)


class Bridge(Order):
    kind = "bridge"
    unit: UnitId
    direction: Direction
    work: Work


class Shell(Order):
    """Bombard the strongpoint in a hex, or interdict the hex."""

    kind = "shell"
    unit: UnitId
    at: Hex
    interdict: bool = False


class Place(Order):
    kind = "place"
    country: CountryId
    asset: AssetKind
    at: Hex


class Lift(Place):
    """Take back what was placed this turn."""

    kind = "lift"


class EndTurn(Order):
    kind = "end_turn"


ORDERS = Move, March, Attack, Act, Bridge, Shell, Place, Lift, EndTurn
