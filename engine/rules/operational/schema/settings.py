"""The numbers in the rules that belong to no side, country or unit, with their defaults."""

from typing import Annotated, Literal, TypeVar, get_args

from pydantic import Field

from engine.model.fields import Declared, RefersTo, Sheet, number, optional, percent
from engine.play.endings import literal_scoring_setting
from engine.rules.operational.schema.results import STANDARD_TABLES, ResultsTable, TableName

MovementType = Literal["tracked", "wheeled", "leg", "horse", "supply"]
MOVEMENT_TYPES: tuple[MovementType, ...] = get_args(MovementType)
_Cost = Annotated[int | None, optional("x", 0, 99)]
WholeNumbers = tuple[Annotated[int, Field(ge=0, le=999)], ...]


class Costs(Declared):
    """What ground costs each movement type in OPs, when dry and in mud. None is impassable."""

    tracked: _Cost = 2
    tracked_bad: _Cost = Field(default=4, title="in mud")
    wheeled: _Cost = 3
    wheeled_bad: _Cost = Field(default=6, title="in mud")
    leg: _Cost = 2
    leg_bad: _Cost = Field(default=3, title="in mud")
    horse: _Cost = 2
    horse_bad: _Cost = Field(default=4, title="in mud")
    supply: _Cost = 4
    supply_bad: _Cost = Field(default=8, title="in mud")

    def cost(self, movement_type: str, mud: bool) -> int | None:
        cost: int | None = getattr(self, f"{movement_type}_bad" if mud else movement_type)
        return cost


class TerrainEffect(Costs):
    """A row of the terrain table."""

    enemy_hex: int = number(2, "Enemy hex", 0, 9)
    light_residue: int = number(1, "Light residue", 0, 9)
    heavy_residue: int = number(2, "Heavy residue", 0, 9)
    anti_shock: int = number(0, "Anti-shock", 0, 4)
    anti_shock_bad: int = number(1, "in mud", 0, 4)
    table: TableName = "clear"
    two_dice: int = number(8, "Two-dice steps", 1, 99)


class Crossing(Costs):
    """The costs of a road, a river or an obstacle."""

    congestion: int = number(0, "Congestion", 0, 9, "At both ends of a new or repaired bridge.")


_Row = TypeVar("_Row", bound=Costs)


def _read_table(model: type[_Row], table: dict[str, str]) -> dict[str, _Row]:
    """Rows by map entry, from lines that give a model's fields in order. Several entries may share a line."""
    rows = {}
    for entries, line in table.items():
        values = [None if word == "x" else word for word in line.replace("/", " ").split()]
        for entry in entries.split():
            rows[entry] = model.model_validate(dict(zip(model.model_fields, values, strict=True)))
    return rows


# Dry/mud costs for tracked, wheeled, leg, horse and supply; then the other fields of `TerrainEffect`.
_TERRAIN = {
    "open field": "2/4 3/6 2/3 2/4 4/8  2 1 2 0/1 clear 8",
    "beach": "3/4 4/6 2/3 3/4 4/8  2 1 2 0/0 beach 6",
    "sand": "3/4 4/6 2/3 3/4 4/8  2 1 2 0/0 clear 8",
    "light_woods hills rough": "4/6 6/9 3/4 3/5 6/10  3 1 3 1/1 woods 9",
    "bocage": "4/6 6/9 3/4 4/5 6/10  4 2 3 1/2 bocage 10",
    "woods": "6/8 9/12 3/4 4/6 9/12  4 2 3 2/2 forest 10",
    "marsh": "8/x x/x 4/6 6/8 12/x  3 1 2 2/3 marsh 8",
    "mountain": "x/x x/x 5/7 6/9 12/x  4 1 2 3/3 forest 10",
    "village building": "2/3 2/3 2/2 2/3 2/3  3 1 3 1/1 woods 9",
    "town": "2/3 2/3 2/2 2/3 2/3  3 2 4 1/1 town 10",
    "city": "3/3 3/3 2/2 3/3 2/3  4 3 5 2/2 city 12",
    "river lake sea": "x/x x/x x/x x/x x/x  2 1 2 0/0 clear 8",
}
_CROSSINGS = {
    "road": "1/2 1/2 2/2 2/2 1/1 0",
    "track": "2/3 2/4 2/2 2/3 2/4 0",
    "minor_river": "4/6 6/9 2/3 3/5 6/9 2",
    "major_river": "x/x x/x 6/9 x/x x/x 4",
    "stream berm": "1/2 1/2 0/0 0/1 1/2 0",
    "abatis escarpment": "3/4 4/6 1/1 2/3 4/6 0",
}
STANDARD_TERRAIN = _read_table(TerrainEffect, _TERRAIN)
STANDARD_CROSSINGS = _read_table(Crossing, _CROSSINGS)


class Movement(Declared):
    """The figures for stacking, zones of control, transport and mines."""

    stacking: int = number(4, "Units in a hex", 1, 9)
    penalty_cap: int = number(9, "Greatest penalty of a hex", 0, 99)
    zone: int = number(1, "Zone of control, beside its steps", 0, 9)
    strongpoint_zone: int = number(2, "Zone of a strongpoint", 0, 9)
    shelling: int = number(3, "Artillery interdiction", 0, 9)
    objective_flak: int = number(1, "Range of an objective's flak", 0, 9)
    rail: int = number(1, "Cost of a rail hex", 1, 9)
    sea: int = number(12, "Hexes a turn at sea", 1, 99)
    congestion_turns: int = number(2, "Turns of congestion", 1, 9)
    mines_contested: int = number(1, "Mines cleared, owner adjacent", 0, 3)
    mines_quiet: int = number(2, "Mines cleared otherwise", 0, 3)
    mines_engineers: int = number(3, "Mines cleared by engineers", 0, 3)


class Combat(Declared):
    """The figures for odds, dice and retreats."""

    hex_shifts: WholeNumbers = Field(default=(2, 2, 1, 1, 1, 1), max_length=6, title="Shift for the 1st, 2nd… hex")
    baseline: int = number(0, "Tactical shift with none", -9, 9)
    equal_steps: bool = Field(default=False, title="Equal steps are enough for a hex's shift")
    elite: int = number(1, "Shift for elite units", 0, 9)
    asset: int = number(1, "Shift for a leader, sortie or barrage", 0, 9)
    mined: int = number(1, "Shift if the defender is in mines", 0, 9)
    most_artillery: int = number(4, "Artillery units in an attack", 0, 9)
    river: int = percent(50, "Strength across a river")
    flooded_river: int = percent(33, "Across a major river in mud")
    isolated: int = percent(50, "Defence when isolated")
    most_shock: int = number(2, "Greatest shock modifier", 0, 7)
    two_dice_step: int = percent(25, "Less chance of two dice, a step short")
    two_dice: int = number(8, "Two-dice steps of other tables", 1, 99, "For strongpoints and non-combat units.")
    elite_loss: int = percent(30, "Retreat loss: elite")
    standard_loss: int = percent(50, "Retreat loss: standard")
    substandard_loss: int = percent(100, "Retreat loss: substandard or isolated")
    light_residue: int = number(2, "Firepower for light residue", 1, 99)
    heavy_residue: int = number(4, "Firepower for heavy residue", 1, 99)
    carpet: int = number(4, "Carpet bombing hits on", 1, 7)
    night: int = number(1, "Shift against an attack by night", 0, 9)


class Leaders(Declared):
    """What named leaders and aces add to a combat, for each point of their rating."""

    leader: int = percent(5, "A leader, to all of his side")
    range: int = number(2, "His greatest distance from the hex attacked", 0, 20)
    ace: int = percent(15, "An ace, to his own unit")


class Landings(Declared):
    """What coming ashore costs."""

    range: int = number(2, "Attrition range", 0, 9)
    steps: WholeNumbers = Field(default=(1, 5, 9), title="Enemy steps for a hit on 6, 5, 4…", max_length=6)
    movement: Literal["full", "half", "none"] = Field(default="half", title="Movement afterwards")
    keeps_action: bool = Field(default=True, title="A unit keeps its action")


class Logistics(Declared):
    """How supply is traced."""

    through_friends: bool = Field(
        default=False,
        title="Supply ignores zones of control where a friendly unit stands",
    )
    dump_trace: int = number(40, "OPs for a dump's trace", 0, 999)


class Pool(Declared):
    """The figures from which unknown units draw."""

    strengths: WholeNumbers = Field(default=(80, 90, 100, 110, 120), min_length=1, title="Strength (%)")
    shocks: tuple[Annotated[int, Field(ge=-4, le=4)], ...] = Field(
        default=(-1, 0, 0, 1), min_length=1, title="Change in shock"
    )


class Climate(Declared):
    """The chances for random weather."""

    clear: int = number(45, "Clear turns", 0, 100, "The four figures are shares of each other.")
    overcast: int = number(30, "Overcast turns", 0, 100)
    rain: int = number(20, "Rainy turns", 0, 100)
    storm: int = number(5, "Stormy turns", 0, 100)
    mud_after_rain: int = percent(50, "Mud after rain")
    mud_after_storm: int = percent(100, "Mud after a storm")
    drying: int = percent(50, "Drying after other weather")
    forecast: int = number(7, "Turns of historical forecast", 1, 99)
    wet_season: int = percent(30, "Clear turns that are wet instead, out of summer", "If the scenario has a date.")


class Winter(Declared):
    """What frost and snow do."""

    ice: bool = Field(
        default=True,
        title="Rivers, streams and marshes freeze",
        description="Marsh then costs as open ground, a major river as a minor one, and other water nothing.",
    )
    river: int = percent(75, "Strength across a frozen river")
    off_road: int = number(150, "Cost of a step in snow (%)", 100, 500)
    road: int = number(125, "Along a road or track (%)", 100, 500)
    snow: int = number(1, "Shift against an attack in snow", 0, 9)
    blizzard: int = number(1, "Shift against an attack in a blizzard", 0, 9)
    supply: int = percent(75, "OPs received in snow")
    clearing: int = percent(10, "Snow clears after dry weather", "With random weather.")


class CarryOver(Declared):
    """What becomes of the units between two battles of a campaign."""

    replacement: int = percent(60, "Chance that each lost step is replaced")
    rebuild: bool = Field(default=True, title="Destroyed units may be rebuilt")
    to_standard: int = percent(40, "Chance that a substandard combat unit becomes standard")
    to_elite: int = percent(10, "Chance that a standard one becomes elite")


class Victory(Declared):
    """The leads that win a game."""

    marginal: int = number(100, "Lead for a marginal victory", 1, 99_999)
    decisive: int = number(300, "For a decisive one", 1, 99_999)
    overwhelming: int = number(600, "For an overwhelming one", 1, 99_999)
    objective: int = number(10, "Usual points a turn for an objective", 0, 999)


class Settings(Declared):
    """All of a scenario's settings."""

    second_side_first: bool = Field(default=False, title="The second side moves first")
    random_weather: bool = False
    unknown_units: bool = Field(default=False, description="Strengths vary, and are learned only on meeting the enemy.")
    advisor: bool = Field(default=True, title="Combat advisor")
    literal_scoring: bool = literal_scoring_setting()
    empty_countries_act: bool = Field(
        default=False,
        title="A country with no units gets its assets",
        description="For a resistance movement or an air force that is a country of its own.",
    )
    movement: Movement = Field(default=Movement(), title="Movement and mines")
    combat: Combat = Combat()
    leaders: Leaders = Field(default=Leaders(), title="Named leaders and aces")
    landings: Landings = Landings()
    logistics: Logistics = Field(default=Logistics(), title="Supply")
    pool: Pool = Field(default=Pool(), title="Unknown units")
    climate: Climate = Field(default=Climate(), title="Random weather")
    winter: Winter = Field(default=Winter(), title="Frost and snow")
    victory: Victory = Victory()
    carry_over: CarryOver = Field(default=CarryOver(), title="Campaigns")
    terrain: Annotated[dict[str, TerrainEffect], RefersTo("terrain_types"), Sheet()] = Field(
        default_factory=lambda: dict(STANDARD_TERRAIN), description="A hex's cover counts, or else its ground."
    )
    crossings: Annotated[dict[str, Crossing], Sheet()] = Field(
        default_factory=lambda: dict(STANDARD_CROSSINGS),
        title="Roads and rivers",
        description="A road or track replaces the cost of a step. Anything else adds to it.",
    )
    tables: dict[str, ResultsTable] = Field(default_factory=lambda: dict(STANDARD_TABLES), title="Results tables")

    def table(self, name: str) -> ResultsTable:
        return self.tables.get(name) or STANDARD_TABLES[name]

    def crossing(self, name: str) -> Crossing:
        return self.crossings.get(name) or STANDARD_CROSSINGS[name]
