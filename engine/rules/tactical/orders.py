"""The orders that a player can give."""

from typing import Annotated

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import Direction, UnitId, Unset
from engine.play.orders import Order


class UnitOrder(Order):
    unit: UnitId


class Move(UnitOrder):
    """Go as far towards a hex as points allow. If the hex is adjacent and holds the enemy, assault it."""

    kind = "move"
    to: Hex


class Fire(UnitOrder):
    kind = "fire"
    at: Hex
    target: Annotated[UnitId | None, Unset("The top unit")] = None


class Face(UnitOrder):
    kind = "face"
    direction: Direction


class Mount(UnitOrder):
    kind = "mount"
    mounted: bool = True


class Discipline(UnitOrder):
    kind = "discipline"
    hold_fire: bool = Field(default=True, description="A unit that holds its fire shoots only when ordered to.")


class Rest(UnitOrder):
    """Mark a unit as finished for the turn. It keeps its points for auto-fire."""

    kind = "rest"


class Leave(UnitOrder):
    """Go off the map from its edge: by an exit, for points, or else in flight."""

    kind = "leave"
    by_exit: bool = False


class Redeploy(UnitOrder):
    """Before the first turn, put a unit anywhere in its set-up zone."""

    kind = "redeploy"
    to: Hex


class EndTurn(Order):
    kind = "end_turn"


ORDERS = (Move, Fire, Face, Mount, Discipline, Rest, Leave, Redeploy, EndTurn)
