"""The orders that a player can give."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import CountryId, Declared, UnitId, Unset
from engine.play.kernel.leaving import Leave
from engine.play.orders import Order
from engine.rules.theater.schema.equipment import AircraftId
from engine.rules.theater.schema.overseas import CampaignId
from engine.rules.theater.schema.settings import Deployment

Mission = Literal["superiority", "support", "airbases", "supply_lines", "troops", "tactical", "deep", "strategic"]
Raid = Literal["airfields", "ports", "rear_areas", "intelligence"]
MISSIONS: tuple[Mission, ...] = get_args(Mission)
RAIDS: tuple[Raid, ...] = get_args(Raid)


def padded(numbers: Sequence[int], length: int) -> tuple[int, ...]:
    """A number for every mission or raid. An order may leave off the last ones, which then get none."""
    return (*numbers[:length], *[0] * (length - len(numbers)))


class Course(Declared):
    """A unit, and the hexes that it is to enter."""

    unit: UnitId
    path: tuple[Hex, ...] = ()
    """Each hex is next to the one before."""


class Stance(Declared):
    """A unit, and how its sub-units are to be deployed."""

    unit: UnitId
    deployments: tuple[Deployment, ...] = ()
    """One for each sub-unit, lost ones included."""


class Travel(Course, Order):
    """Move a unit at once, as far along the path as it can go."""

    kind = "travel"


class Plot(Course, Order):
    """Set the hexes that a unit will maneuver into or attack. With no path, it cancels the unit's plot."""

    kind = "plot"


class Deploy(Stance, Order):
    """Set how a unit's sub-units are deployed."""

    kind = "deploy"


class Directive(Order):
    """Orders for many units. Any that has become impossible is passed over."""

    kind = "directive"
    travels: tuple[Course, ...] = ()
    plots: tuple[Course, ...] = ()
    stances: tuple[Stance, ...] = ()


class Sortie(Declared):
    """How many aircraft of one type fly each mission."""

    aircraft: AircraftId
    numbers: tuple[int, ...] = ()
    """By mission. All the others rest."""


class Allot(Order):
    """Divide aircraft among missions. The allotment stands from turn to turn, until it is changed."""

    kind = "allot"
    sorties: tuple[Sortie, ...] = ()


class Special(Order):
    """Plan this turn's raids, and send a reserve unit. It replaces any that the side has given this turn."""

    kind = "special"
    teams: tuple[int, ...] = ()
    """By raid, as are the salvos."""
    salvos: tuple[int, ...] = ()
    reserve: Annotated[UnitId | None, Unset("None")] = Field(default=None, title="Theater reserve")
    campaign: Annotated[CampaignId | None, Unset("A hex on the map")] = Field(default=None, title="Send it to")
    at: Annotated[Hex | None, Unset("Not chosen")] = Field(default=None, title="Landing hex")

    @property
    def name(self) -> str:
        return "special operations"


class Invade(Order):
    """Invade a neutral country, which joins the enemy at once."""

    kind = "invade"
    country: CountryId


class EndGame(Order):
    """End the game, with the victory level as it stands."""

    kind = "end_game"


class EndTurn(Order):
    """End the seat's orders for this turn."""

    kind = "end_turn"


ORDERS = Travel, Plot, Deploy, Leave, Directive, Allot, Special, Invade, EndGame, EndTurn
