"""The orders that a player can give."""

from typing import Annotated

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import RefersTo, UnitId
from engine.play.kernel.leaving import Leave
from engine.play.orders import Order


class Place(Order):
    """Before the war, put a unit somewhere else."""

    kind = "place"
    unit: UnitId
    to: Hex


class Ready(Order):
    """Confirm a country's set-up."""

    kind = "ready"


class Return(Order):
    """Bring the finished unit out of its depot or yard."""

    kind = "return"
    to: Hex


class RequestMoves(Order):
    """Roll for the moves that each division has this turn."""

    kind = "request_moves"


class Move(Order):
    """Drive a unit to a hex, by the cheapest way."""

    kind = "move"
    unit: UnitId
    to: Hex


class Announce(Order):
    """End movement, and name the units that may fire."""

    kind = "announce"
    units: tuple[UnitId, ...] = Field(default=(), title="Units that will fire")


class AnnounceAll(Order):
    """End movement, and name every unit that has something to fire on."""

    kind = "announce_all"


class Fire(Order):
    """Fight a duel with an announced unit."""

    kind = "fire"
    unit: UnitId = Field(title="Our unit")
    target: UnitId = Field(title="The enemy")


class Capture(Order):
    """Fire on the headquarters that the unit stands on."""

    kind = "capture"
    unit: UnitId


class Repair(Order):
    """Send the damaged unit to a depot."""

    kind = "repair"
    depot: Annotated[str, RefersTo("markers")]


class Rebuild(Order):
    """Send the destroyed unit to the yard, if the allies agree."""

    kind = "rebuild"


class Scrap(Order):
    """Give up the damaged or destroyed unit."""

    kind = "scrap"


class Consent(Order):
    """Answer an ally who asks for the yard."""

    kind = "consent"
    agree: bool


class EndTurn(Order):
    """End the country's turn."""

    kind = "end_turn"


ORDERS = (
    Place, Ready, Return, RequestMoves, Move, Leave, Announce, AnnounceAll, Fire, Capture, Repair, Rebuild, Scrap,
    Consent, EndTurn,
)  # fmt: skip
