"""The records that make up a scenario.

Records are immutable; an edit swaps one for another. Each keeps keys that this version does not know, and `data`
holds whatever its ruleset declares, as plain JSON, so that unfinished or illegal values survive saving.
"""

from collections.abc import Container, Iterator
from itertools import count
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from engine.grid.hexes import Hex
from engine.model.fields import (
    Colour,
    CountryId,
    Data,
    Direction,
    FormationId,
    Moment,
    Prose,
    SideId,
    Unset,
    Within,
    ZoneId,
)


class Stored(BaseModel):
    """The base of everything that is kept in a file. It is immutable, and keeps keys that it does not know."""

    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_validate({**dict(self), **changes})


def seldom(default: Any, title: str | None = None, help: str | None = None) -> Any:
    """Declare a field that few records use. It is left out of a file while it has its default."""
    return Field(default=default, title=title, description=help, exclude_if=lambda value: value == default)


class Record(Stored):
    """A row of one of a scenario's tables."""

    id: str
    name: str = ""

    @property
    def title(self) -> str:
        """What to call it: its name or, if it has none, its id."""
        return self.name or self.id


class Ruled(Record):
    """A record that carries a ruleset's data."""

    data: Data = Field(default_factory=dict)

    def with_data(self, **changes: Any) -> Self:
        """A copy with some of its ruleset's data changed."""
        return self.but(data={**self.data, **changes})


class ForceRecord(Ruled):
    """A side, country, formation or unit."""

    doubts: tuple[str, ...] = Field(default=(), exclude_if=lambda doubts: not doubts)
    """What its import could not interpret. Each is a Problem until the designer dismisses it."""


class Side(ForceRecord):
    """One of the two sides, which win or lose the game."""

    colour: Colour = "#7fa3c8"
    briefing: Prose = Field(default="", description="What this side's players are told before the game.")
    minefields: tuple[Hex, ...] = seldom(
        (), "Hidden minefields", "They are not on the map, and the enemy finds one only by running into it."
    )
    lost_in_history: Annotated[int | None, Within(0, 100), Unset("Not known")] = seldom(
        None, "It really lost (%)", "The balance lab shows how often a game comes near what really happened."
    )


class Country(ForceRecord):
    """An owner of units."""

    side: Annotated[SideId | None, Unset("Neutral")] = None
    colour: Annotated[Colour | None, Unset("Its side's")] = None
    nation: str = Field(default="", description="The nation and period whose templates are offered first.")


class Seat(Record):
    """A place at the table, for a person or the computer. Views and decisions belong to seats."""

    countries: tuple[CountryId, ...] = Field(default=(), title="Commands")


class Orders(Stored):
    """What the designer tells a formation to do when the computer plays it."""

    stance: Annotated[str | None, Unset("Left to the commander")] = Field(default=None, title="Task")
    waypoints: tuple[Hex, ...] = Field(default=(), description="Visited in order. The last is the formation's goal.")
    hold_until: Annotated[int, Within(1, 999)] = Field(
        default=1, title="Hold until turn", description="The formation stays where it is before this turn."
    )


class Arrival(Stored):
    """When and where a reinforcement enters the map."""

    turn: Annotated[int | None, Within(2, 999), Unset("When released")] = Field(
        default=2, title="Arrives on turn", description="Left unset, it waits for a trigger to release it."
    )
    entry: Annotated[Hex | None, Unset("Not chosen")] = Field(
        default=None, title="Entry hex", description="Under most rules, on the map's edge."
    )
    delay_chance: Annotated[int, Within(0, 95)] = seldom(
        0, "Chance of delay (%)", "It is rolled for again in each turn, until it comes."
    )
    other_entries: tuple[Hex, ...] = seldom((), "Other entry hexes")
    entry_chosen_by: Literal["its_player", "chance"] = seldom(
        "its_player", "Which entry is decided by", "Its player is asked in the turn before it is due."
    )

    @property
    def entries(self) -> tuple[Hex, ...]:
        """Every hex by which it may come in."""
        return (self.entry, *self.other_entries) if self.entry else self.other_entries


class Fixed(Stored):
    """A formation may not move until one of these, or until a trigger releases it. It binds human players too."""

    until_turn: Annotated[int | None, Within(2, 999), Unset("No turn")] = Field(default=3, title="Until turn")
    sighting: Annotated[int | None, Within(1, 99), Unset("No sighting frees it")] = Field(
        default=None,
        title="Or until the enemy is seen within (hexes)",
        description="Taking losses counts as a sighting.",
    )


class Leader(Stored):
    """A named person who serves with a unit, and is lost with it."""

    name: str = ""
    role: Literal["leader", "ace"] = Field(
        default="leader", description="A leader helps the units around him, and an ace only his own."
    )
    rating: Annotated[int, Within(1, 3)] = 1


class Fielded(ForceRecord):
    """A formation or a unit."""

    symbol_code: str = Field(default="", exclude_if=lambda code: not code)
    """The APP-6 code that it was imported with, which goes out again to ORBAT Mapper."""


class Formation(Fielded):
    """A group of one country's units, which may be part of a larger formation."""

    country: CountryId
    parent: FormationId | None = Field(default=None, title="Part of")
    auto_name: bool = Field(default=False, title="Name it after its units")
    orders: Orders = Orders()
    arrival: Arrival | None = Field(default=None, title="Arrives later, as a reinforcement")
    setup_zone: ZoneId | None = Field(
        default=None, title="Set-up zone", description="Its player may rearrange its units here before the first turn."
    )
    fixed: Fixed | None = seldom(None, "Fixed: it may not move at first")
    hidden: bool = seldom(
        False, "Starts hidden", "The enemy cannot see its units until they move or fire, or he meets them."
    )


class Unit(Fielded):
    """One counter, which belongs to a formation."""

    formation: FormationId
    at: Annotated[Hex | None, Unset("Not placed")] = Field(default=None, title="Hex")
    facing: Direction = 0
    notes: Prose = ""
    leader: Leader | None = seldom(None, "Has a named leader or ace")


class Worth(Stored):
    """What an objective is worth to one side or both, from some turn on."""

    side: Annotated[SideId | None, Unset("Both sides")] = Field(default=None, title="To")
    from_turn: Annotated[int, Within(1, 999)] = 1
    points: Annotated[int, Within(0, 9999)] = 100


class Objective(Ruled):
    """A hex that is worth points to the side that holds it."""

    at: Hex = Field(title="Hex")
    value: Annotated[int | None, Within(0, 9999), Unset("Calculated")] = Field(
        default=None, title="Points", description="Left calculated, it follows the size of the forces."
    )
    owner: Annotated[SideId | None, Unset("Nearest side")] = Field(default=None, title="First held by")
    neutral: bool = Field(default=False, title="Starts neutral", description="Nobody holds it until a unit enters.")
    worth: tuple[Worth, ...] = seldom(
        (), "Other values", "By side, or from a later turn. The latest that applies counts."
    )
    held_in_history: Annotated[SideId | None, Unset("Not known")] = seldom(
        None, "Who really held it", "At the end. The balance lab shows how often a game comes near that."
    )


class Marker(Ruled):
    """Something that a ruleset puts on the map, such as a depot."""

    kind: str
    at: Hex = Field(title="Hex")


class Entry(Ruled):
    """A row of one of a ruleset's named lists, such as a type of equipment."""


class Label(Record):
    """A name written on the map."""

    at: Hex = Field(title="Hex")
    style: Literal["village", "town", "water", "woods", "heights"] = "village"


class Zone(Record):
    """A named set of hexes, for set-up and for triggers."""

    hexes: tuple[Hex, ...] = ()


class Doubt(Record):
    """Something that a map's import could not interpret. It is a Problem until the designer dismisses it."""

    message: str
    at: Annotated[Hex | None, Unset("Nowhere")] = Field(default=None, title="Hex")


class TerrainType(Record):
    """A designer's own ground or cover. It looks and acts like a built-in type until given its own row of effects."""

    like: str
    colour: Colour | None = None


class Calendar(Stored):
    """When a battle is fought."""

    start: Moment = Field(default="1944-06-06 06:00", title="First turn")
    minutes: Annotated[int | None, Within(1, 527_040), Unset("As the rules have it")] = Field(
        default=None, title="Minutes a turn"
    )
    sets_light: bool = Field(default=True, title="Night and twilight follow the time")
    sets_season: bool = Field(default=True, title="Ground and weather follow the season")


class About(Stored):
    """A scenario's title, length, briefing and credits."""

    title: str = "Untitled scenario"
    author: str = ""
    turns: Annotated[int | None, Within(1, 999), Unset("Automatic")] = Field(
        default=None, description="Left automatic, the rules decide: by the size of the forces, or with no limit."
    )
    overtime: Annotated[int, Within(0, 99)] = Field(
        default=0,
        title="Extra turns, at most",
        description="With any, the players cannot be sure when the game will end.",
    )
    overtime_chance: Annotated[int, Within(1, 100)] = Field(default=50, title="Chance of each (%)")
    calendar: Calendar | None = seldom(None, "It has a date")
    first: Annotated[SideId | None, Unset("As the rules decide")] = seldom(None, "Who moves first")
    briefing: Prose = Field(default="", description="The situation, as every player may read it.")
    edition: str = Field(default="", title="Version", description="Your own number for it, such as 1.2.")
    licence: str = Field(default="", description="What others may do with it, such as CC BY 4.0.")
    credits: Prose = Field(default="", description="Sources and thanks.")


def fresh_ids(taken: Container[str], stem: str) -> Iterator[str]:
    """Ids that are not yet taken: `u1`, `u2` and so on."""
    for number in count(1):
        id = f"{stem}{number}"
        if id not in taken:
            yield id
