"""The orders that a player can give."""

from typing import Annotated, Literal

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import Direction, UnitId, Unset
from engine.play.orders import Order

MOST_WAYPOINTS = 3

Duty = Literal["hold", "move", "attack", "support", "follow"]


class UnitOrder(Order):
    """An order to one unit."""

    unit: UnitId


class Move(UnitOrder):
    """Go as far towards a hex as points allow. If the hex is adjacent and holds the enemy, assault it."""

    kind = "move"
    to: Hex
    abandon: bool = Field(default=False, title="Abandon vehicles that cannot move")


class Fire(UnitOrder):
    """Fire at a hex: directly if possible, otherwise by shelling it, otherwise with smoke."""

    kind = "fire"
    at: Hex
    target: Annotated[UnitId | None, Unset("The top unit")] = None
    smoke: bool = Field(default=False, title="Fire only smoke")


class Face(UnitOrder):
    """Turn a unit, which costs nothing."""

    kind = "face"
    direction: Direction


class Mount(UnitOrder):
    """Put a unit aboard its transport, or take it off."""

    kind = "mount"
    mounted: bool = True


class Discipline(UnitOrder):
    """Set a unit to hold its fire, or to auto-fire."""

    kind = "discipline"
    hold_fire: bool = Field(default=True, description="A unit that holds its fire shoots only when ordered to.")


class Rest(UnitOrder):
    """Mark a unit as finished for the turn. It keeps its points for auto-fire."""

    kind = "rest"


class Leave(UnitOrder):
    """Go off the map: by an exit, for a goal or for points, or else in flight from its edge."""

    kind = "leave"
    by_exit: bool = False


class Redeploy(UnitOrder):
    """Before the first turn, put a unit anywhere in its set-up zone."""

    kind = "redeploy"
    to: Hex


class Write(UnitOrder):
    """Give a unit a written order."""

    kind = "write"
    duty: Duty = Field(default="hold", title="Order")
    hexes: tuple[Hex, ...] = Field(
        default=(), max_length=MOST_WAYPOINTS, description="The waypoints of a move, or the hex to attack or support."
    )
    leader: Annotated[UnitId | None, Unset("Nobody")] = Field(default=None, title="Unit to follow")


class Strike(Order):
    """Send the next air strike at a hex or, with none, let it choose."""

    kind = "strike"
    at: Annotated[Hex | None, Unset("The pilots' choice")] = None


class Loiter(Order):
    """Keep a country's remaining air strikes for a later turn."""

    kind = "loiter"


class Defer(Order):
    """Put the active formation back to the end of the turn, at the risk of its being passed over."""

    kind = "defer"


class EndTurn(Order):
    """Finish the seat's activation: its turn or, under advanced command, its formation's."""

    kind = "end_turn"


class EndGame(Order):
    """Stop the game, and score it as it stands."""

    kind = "end_game"


ORDERS = (Move, Fire, Face, Mount, Discipline, Rest, Leave, Redeploy, Write, Strike, Loiter, Defer, EndTurn, EndGame)
