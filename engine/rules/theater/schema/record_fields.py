"""What sides, countries, formations and markers carry."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import CountryId, Declared, RefersTo, Sheet, SideId, Unset, ZoneId, number, percent
from engine.model.schema import STANCES, CampaignFields, PaintedLayer, Schema
from engine.model.triggers import CONDITIONS, EFFECTS
from engine.rules.theater.schema.equipment import Aircraft, AircraftId, Equipment, Establishment
from engine.rules.theater.schema.overseas import Campaign, Convoy
from engine.rules.theater.schema.settings import Settings, Sky, Temperature
from engine.rules.theater.schema.winter import Ground
from engine.templates.catalogue import Edge

COUNTRY = "country"
OWNER = "owner"
CITY = "key_city"
SOURCE = "supply_source"
ROUTE = "route"
Point = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
_GroundChoice = Literal[Ground, "follows_the_weather"]
REGIONS = "tactical", "deep", "strategic"


def towards(home: Edge) -> tuple[Point, ...]:
    """The five directions that lead to an edge of the map, or along it."""
    points = get_args(Point)
    # Both run clockwise from north, with two points to each edge.
    middle = 2 * get_args(Edge).index(home)
    return tuple(points[(middle + turn) % len(points)] for turn in range(-2, 3))


class Calendar(Declared):
    """When the game begins, and any conditions that are not left to the date and the dice.

    A trigger may change the conditions, but not the time.
    """

    day: int = number(1, "First day", 1, 9999)
    half: Literal["AM", "PM"] = Field(
        default="AM", title="First turn", description="If the scenario has a date, its time decides."
    )
    light: Annotated[Literal["day", "night"] | None, Unset("Follows the time")] = None
    sky: Annotated[Sky | None, Unset("Drawn each turn")] = None
    temperature: Annotated[Temperature | None, Unset("Drawn each turn")] = None
    ground: Annotated[_GroundChoice | None, Unset("Follows the date, or else firm")] = None


CHANGEABLE = "light", "sky", "temperature", "ground"
"""The fields of `Calendar` that a trigger can change."""


class Region(Declared):
    """The ground that one of a side's air recce missions covers."""

    zone: Annotated[ZoneId | None, Unset("By depth")] = None
    nearest: int = number(0, "From depth", 0, 1999, "In hexes from the side's home edge.")
    farthest: int = number(1999, "To depth", 0, 1999)


class Alliance(Declared):
    """What a side carries."""

    home: Edge = Field(
        default="west", title="Home edge", description="Landings cost more the further from it they are."
    )
    retreats: tuple[Point, ...] = Field(default=towards("west"), title="It retreats towards")
    competence: bool = Field(default=False, title="The competence level applies to it")
    stockpile: int = number(300, "Stockpile", 0, 99_999)
    income: int = number(5, "Supplies a turn", 0, 9999)
    upkeep: int = number(5, "Supplies used a turn", 0, 9999)
    anti_aircraft: float = Field(default=2.5, ge=0, le=100, title="Anti-aircraft base (%)")
    teams: int = number(20, "Special forces teams", 0, 999)
    missiles: int = number(0, "Missiles", 0, 9999)
    fair: int = percent(20, "Orbital recce, fair")
    cloudy: int = percent(10, "Orbital recce, cloudy")
    storms: int = percent(0, "Orbital recce, storms")
    electronic: int = percent(0, "Electronic recce", "It adds to the chance of spotting in any weather.")
    fewest_ghosts: int = number(0, "False units, at least", 0, 99)
    most_ghosts: int = number(0, "False units, at most", 0, 99)
    congestion: int = number(0, "Its roads jam until turn", 0, 999)
    tactical: Region = Field(default=Region(farthest=28), title="Tactical recce")
    deep: Region = Field(default=Region(nearest=29, farthest=42), title="Deep recce")
    strategic: Region = Field(default=Region(nearest=43), title="Strategic recce")


class Withdrawal(Declared):
    """The share of a type of aircraft that leaves when a country makes peace."""

    aircraft: AircraftId = ""
    share: int = percent(10, "Share")


class Nation(Declared):
    """What a country carries."""

    morale: int = number(100, "Morale", 0, 999)
    immune: bool = Field(default=False, title="Losses do not lower its morale")
    essential: bool = Field(default=False, title="If it makes peace, its side loses")
    chemical: bool = Field(default=False, title="It has chemical weapons")
    peace: int = percent(50, "Chance of peace at no morale")
    invader: Annotated[SideId | None, Unset("Nobody")] = Field(
        default=None,
        title="If neutral, invaded by",
        description="The side that may invade it. It then joins the other.",
    )
    appeal: int = percent(
        100, "If invaded, chance each turn that it asks for help", "Until it does, its new allies may not enter it."
    )
    withdrawals: Annotated[tuple[Withdrawal, ...], Sheet()] = Field(default=(), title="Aircraft withdrawn at peace")


class Corps(Declared):
    """What a formation carries."""

    independent: bool = Field(
        default=False, title="It is a corps or army of its own", description="A formation under no other always is."
    )
    support_range: int = number(2, "Support range", 0, 20)
    convoy: Annotated[str | None, RefersTo("convoys"), Unset("None")] = Field(
        default=None, title="Comes with convoy", description="If it is a reinforcement."
    )


class KeyCity(Declared):
    """A city whose loss costs its country morale."""

    country: Annotated[CountryId | None, Unset("Whose hex it is")] = None
    morale: int = number(20, "Morale lost with it", 0, 999)


class Source(Declared):
    """A place from which a side traces supply."""

    side: Annotated[SideId | None, Unset("Whose hex it is")] = None


class Route(Declared):
    """A ferry or a causeway, from the marker to its far end."""

    end: Annotated[Hex | None, Unset("Not chosen")] = Field(default=None, title="Far end")
    entry: Annotated[Hex | None, Unset("The nearest")] = Field(default=None, title="Entered here by")
    far_entry: Annotated[Hex | None, Unset("The nearest")] = Field(default=None, title="Entered there by")
    least: int = number(10, "MPs needed", 1, 99)


SCHEMA = Schema(
    settings=Settings,
    environment=Calendar,
    tables={"sides": Alliance, "countries": Nation, "formations": Corps, "units": Establishment},
    lists={"equipment": Equipment, "aircraft": Aircraft, "campaigns": Campaign, "convoys": Convoy},
    markers={CITY: KeyCity, SOURCE: Source, ROUTE: Route},
    layers={COUNTRY: PaintedLayer("Countries", "countries"), OWNER: PaintedLayer("Starts occupied by", "sides")},
    stances={
        "attack": "Follow the waypoints, then make for the objectives, or else the enemy's key cities.",
        "defend": "Hold the ground near the last waypoint, or else near the starting position.",
        "stay": STANCES["stay"],
    },
    reinforcements=True,
    entry_anywhere=True,
    conditions=CONDITIONS,
    effects=EFFECTS,
    special_rules=True,
    turn_minutes=12 * 60,
    supply_lines=True,
    hidden_formations=True,
    hidden_minefields=True,
    leaders=(
        "A leader adds to the lethality and survivability of the units of his corps that are near him."
        " An ace adds more, but only to his own unit."
    ),
    campaign_fields=CampaignFields(
        experience=("experience",),
        local_to_sides=("congestion",),
        local_lists=("convoys", "campaigns"),
        stocks="Aircraft and supplies",
    ),
)
