"""Every number in the rules, with its default."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from engine.model.fields import Declared, RefersTo, Unset, number, optional, percent

TypeId = Literal["light_car", "medium_car", "light_tank", "medium_tank", "main_battle_tank"]
Weather = Literal["fine", "overcast", "foul"]
Band = Literal["low", "steady", "high"]
TYPES: tuple[TypeId, ...] = get_args(TypeId)
WEATHERS: tuple[Weather, ...] = get_args(Weather)
BANDS: tuple[Band, ...] = get_args(Band)
MOST_SPACES = 6
LONGEST_RANGE = 8
MOST_EXPERIENCE = 3
LONGEST_WAR = 999
"""The days that a game lasts when the scenario sets no limit."""


class UnitType(Declared):
    """The figures of one of the five types of unit."""

    name: str = "Tank"
    label: str = Field(default="Tank", title="Name on its counter")
    car: bool = Field(default=False, title="It is an armoured car", description="The enemy can always see this much.")
    firepower: int = number(3, "Firepower", 1, 9)
    marks: int = number(0, "Firepower marks", 0, 4, "They are drawn above its symbol.")
    spaces: int = number(1, "Spaces a move, in the open", 1, MOST_SPACES)
    range: int = number(4, "Firing range", 1, LONGEST_RANGE)


STANDARD_TYPES = {
    "light_car": UnitType(name="Light armoured car", label="Lt car", car=True, firepower=1, spaces=2),
    "medium_car": UnitType(name="Medium armoured car", label="Med car", car=True, firepower=2, marks=1, spaces=2),
    "light_tank": UnitType(name="Light tank", label="Lt tank", firepower=3),
    "medium_tank": UnitType(name="Medium battle tank", label="Med tank", firepower=4, marks=1),
    "main_battle_tank": UnitType(name="Main battle tank", label="MBT", firepower=5, marks=2),
}

_Spaces = Annotated[int | None, optional("As in the open", 1, MOST_SPACES)]


class TerrainEffect(Declared):
    """What a kind of terrain does to movement and fire."""

    passage: Literal["open", "bridged", "closed"] = Field(
        default="open", description="Bridged terrain is crossed only by a bridge, road, track or railway."
    )
    tank_spaces: _Spaces = Field(default=None, title="A tank's spaces a move")
    car_spaces: _Spaces = Field(default=None, title="A car's spaces a move")
    slow_to_leave: bool = Field(default=False, title="Leaving it is as slow as entering")
    blocks_fire: bool = Field(default=False, title="It blocks all fire")
    fire_range: Annotated[int | None, optional("Any", 1, LONGEST_RANGE)] = Field(
        default=None,
        title="Longest range",
        description="For fire into, within or through it. Any limit makes it cover.",
    )


def _standard_terrain() -> dict[str, TerrainEffect]:
    plain = TerrainEffect()
    heavy = TerrainEffect(car_spaces=1)
    water = TerrainEffect(passage="bridged")
    wall = TerrainEffect(passage="closed", blocks_fire=True)
    forest = TerrainEffect(car_spaces=1, fire_range=1)
    town = TerrainEffect(car_spaces=1, slow_to_leave=True, fire_range=1)
    kinds = {
        plain: "open field hills beach berm",
        heavy: "rough marsh sand abatis stream",
        forest: "light_woods woods bocage fort",
        town: "village town city",
        wall: "mountain building",
        water: "river lake sea minor_river major_river escarpment",
        TerrainEffect(passage="closed"): "mines",
    }
    return {entry: effect for effect, entries in kinds.items() for entry in entries.split()}


STANDARD_TERRAIN = _standard_terrain()


class MovementOrders(Declared):
    """What makes up the moves that a division gets in a turn."""

    base: int = number(4, "Moves before the roll", 0, 20)
    die: int = number(5, "Sides of the die", 1, 20)
    fine: int = number(1, "Fine weather", -9, 9)
    overcast: int = number(0, "Overcast weather", -9, 9)
    foul: int = number(-1, "Foul weather", -9, 9)
    low: int = number(-1, "Low morale", -9, 9)
    steady: int = number(0, "Steady morale", -9, 9)
    high: int = number(1, "High morale", -9, 9)


class Duels(Declared):
    """What makes up the chances of a shot."""

    hit: tuple[Annotated[int, Field(ge=0, le=100)], ...] = Field(
        default=(60, 50, 40, 30),
        min_length=1,
        max_length=LONGEST_RANGE,
        title="Hit at range 1, 2… (%)",
        description="The last figure serves for longer ranges too.",
    )
    hit_per_firepower: int = percent(5, "For each point more firepower")
    aggressor: int = percent(10, "For the aggressor")
    fine: int = number(0, "Fine weather (%)", -100, 100)
    overcast: int = number(-5, "Overcast weather (%)", -100, 100)
    foul: int = number(-15, "Foul weather (%)", -100, 100)
    low: int = number(-10, "Low morale (%)", -100, 100)
    steady: int = number(0, "Steady morale (%)", -100, 100)
    high: int = number(10, "High morale (%)", -100, 100)
    twilight: int = number(-5, "Twilight (%)", -100, 100, "It comes only if a calendar makes turns shorter than a day.")
    night: int = number(-15, "Night (%)", -100, 100)
    least_hit: int = percent(5, "Least chance to hit")
    most_hit: int = percent(95, "Greatest chance to hit")
    destroy: int = percent(40, "A hit destroys")
    destroy_per_firepower: int = percent(10, "And for each point more firepower")
    least_destroy: int = percent(10, "Least chance to destroy")
    most_destroy: int = percent(80, "Greatest chance to destroy")


class Morale(Declared):
    """A country's morale, and what changes it."""

    start: int = number(5, "At the start", 1, 99)
    most: int = number(9, "At most", 1, 99)
    steady_from: int = number(4, "Steady from", 1, 99)
    high_from: int = number(7, "High from", 1, 99)
    day: int = number(1, "For a day's fighting won or lost", 0, 9)
    capture: int = number(2, "For a headquarters taken or lost", 0, 9)

    def band(self, morale: int) -> Band:
        if morale >= self.high_from:
            return "high"
        if morale >= self.steady_from:
            return "steady"
        return "low"


class Repairs(Declared):
    """How long a unit stays in a depot or a yard."""

    repair_days: int = number(1, "Days to repair, before the roll", 0, 30)
    repair_die: int = number(3, "Sides of the repair die", 1, 20)
    rebuild_days: int = number(5, "Days to rebuild, before the roll", 0, 30)
    rebuild_die: int = number(4, "Sides of the rebuilding die", 1, 20)


class Borders(Declared):
    """How the countries are laid out."""

    dmz_depth: int = number(1, "Demilitarised depth", 0, 20, "Along borders with the other alliance. Paint any more.")
    hq_depth: int = number(7, "Headquarters from the border", 0, 50, "One that is any nearer is reported.")
    depots: int = number(2, "Repair depots for a country", 0, 4)


class Press(Declared):
    """The newspaper."""

    name: str = Field(default="The Frontier Courier", title="The newspaper's name")
    propaganda: int = percent(30, "Chance of propaganda", "For the world news, and for each country's morale.")


class Leaders(Declared):
    """What named leaders and aces add to the chance to hit."""

    ace: int = percent(5, "For each point of an ace's rating")
    leader: int = percent(3, "For each point of a leader's rating", "Of several leaders, only the best counts.")
    radius: int = number(2, "Spaces within which a leader helps", 0, LONGEST_RANGE)


class Mines(Declared):
    """What a side's hidden minefield does to an enemy who drives in."""

    hit: int = percent(50, "It hits")
    destroy: int = percent(25, "A hit destroys")


class SeasonEffect(Declared):
    """What a season does, in a scenario that has a date."""

    fine: int = number(40, "Fine days", 0, 100, "The three figures are shares of each other.")
    overcast: int = number(40, "Overcast days", 0, 100)
    foul: int = number(20, "Foul days", 0, 100)
    moves: int = number(0, "Moves, for the state of the ground", -9, 9)


class Seasons(Declared):
    """The weather and the ground through the year."""

    spring: SeasonEffect = SeasonEffect()
    summer: SeasonEffect = SeasonEffect(fine=60, overcast=30, foul=10)
    autumn: SeasonEffect = SeasonEffect(fine=30, foul=30)
    winter: SeasonEffect = SeasonEffect(fine=20, foul=40, moves=-1)


class CarryOver(Declared):
    """What goes on from one battle of a campaign to the next."""

    replacement: int = percent(50, "Chance that a lost unit is replaced")
    promotion: int = percent(33, "Chance that a survivor gains experience")
    hit_per_experience: int = percent(3, "To hit, for each point of experience")


class Settings(Declared):
    """The variants of a game, and every figure of its rules."""

    hq_occupation: int = number(
        0,
        "Days to occupy a headquarters",
        0,
        3,
        "A unit must stay so long before it captures, and can be fought there.",
    )
    concentrated_fire: bool = Field(default=False, description="Several units may fire on one enemy in a turn.")
    fire_from_cover: bool = Field(default=False, description="A unit at the edge of cover may fire out at full range.")
    free_setup: bool = Field(
        default=False, title="Players set up their own units", description="Anywhere legal in their own country."
    )
    surrender: bool = Field(
        default=False, title="A country surrenders with its headquarters", description="All its units are lost."
    )
    yard_falls: bool = Field(
        default=False, title="The yard falls with any headquarters", description="The ally can rebuild no more either."
    )
    hq_points: int = number(20, "Points for a headquarters", 0, 999, "Points win nothing, unless a goal says so.")
    moves: MovementOrders = Field(default=MovementOrders(), title="Movement orders")
    duels: Duels = Field(default=Duels(), title="Fire duels")
    morale: Morale = Morale()
    workshops: Repairs = Field(default=Repairs(), title="Repair and rebuilding")
    leaders: Leaders = Field(default=Leaders(), title="Leaders and aces")
    mines: Mines = Field(default=Mines(), title="Hidden minefields")
    seasons: Seasons = Seasons()
    carry_over: CarryOver = Field(default=CarryOver(), title="Campaigns")
    borders: Borders = Borders()
    press: Press = Field(default=Press(), title="The newspaper")
    types: dict[str, UnitType] = Field(default_factory=lambda: dict(STANDARD_TYPES), title="Unit types")
    terrain: Annotated[dict[str, TerrainEffect], RefersTo("terrain_types")] = Field(default_factory=_standard_terrain)

    def type(self, id: str) -> UnitType:
        """A type by its id. One that the scenario leaves out is standard."""
        return self.types.get(id) or STANDARD_TYPES[id]


class Climate(Declared):
    """The chances of each kind of weather."""

    first_day: Annotated[Weather | None, Unset("By chance")] = Field(
        default=None, description="In a trigger, it is the day on which that fires."
    )
    fine: int = number(40, "Fine days", 0, 100, "The three figures are shares of each other.")
    overcast: int = number(40, "Overcast days", 0, 100)
    foul: int = number(20, "Foul days", 0, 100)

    @model_validator(mode="after")
    def _has_weather(self) -> Self:
        if not self.fine + self.overcast + self.foul:
            raise ValueError("some kind of weather must have a chance")
        return self
