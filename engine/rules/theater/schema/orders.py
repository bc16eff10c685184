"""The orders that a player can give."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import CountryId, Declared, UnitId, Unset
from engine.play.orders import Order
from engine.rules.theater.schema.equipment import AircraftId
from engine.rules.theater.schema.overseas import CampaignId
from engine.rules.theater.schema.settings import Deployment

Mission = Literal["superiority", "support", "airbases", "supply_lines", "troops", "tactical", "deep", "strategic"]
Raid = Literal["airfields", "ports", "rear_areas", "intelligence"]
MISSIONS: tuple[Mission, ...] = get_args(Mission)
RAIDS: tuple[Raid, ...] = get_args(Raid)


class Course(Declared):
    unit: UnitId
    path: tuple[Hex, ...] = ()
    """Each hex is next to the one before."""


class Stance(Declared):
    unit: UnitId
    deployments: tuple[Deployment, ...] = ()
    """One for each sub-unit, lost ones included."""


class Travel(Course, Order):
    """At once, and as far along the path as it can go."""

    kind = "travel"


class Plot(Course, Order):
    """With no path, it cancels the unit's plot."""

    kind = "plot"


class Deploy(Stance, Order):
    kind = "deploy"


class Directive(Order):
    """Orders for many units. Any that has become impossible is passed over."""

    kind = "directive"
    travels: tuple[Course, ...] = ()
    plots: tuple[Course, ...] = ()
    stances: tuple[Stance, ...] = ()


class Sortie(Declared):
    aircraft: AircraftId
    numbers: tuple[int, ...] = ()
    """By mission. All the others rest."""


class Allot(Order):
    """It stands from turn to turn, until it is changed."""

    kind = "allot"
    sorties: tuple[Sortie, ...] = ()


class Special(Order):
    """It replaces any that the side has given this turn."""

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
    kind = "invade"
    country: CountryId


class EndGame(Order):
    kind = "end_game"


class EndTurn(Order):
    kind = "end_turn"


ORDERS = Travel, Plot, Deploy, Directive, Allot, Special, Invade, EndGame, EndTurn
