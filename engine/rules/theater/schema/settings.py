"""The numbers in the rules that belong to no side, country or unit, with their defaults."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from engine.model.fields import Declared, RefersTo, Sheet, number, optional, percent
from engine.play.endings import literal_scoring_setting
from engine.rules.theater.schema.winter import Winter

Deployment = Literal["forward", "reserve", "rest"]
Sky = Literal["fair", "cloudy", "storms"]
Temperature = Literal["cold", "mild", "warm"]
Flying = Literal["very_good", "good", "poor", "very_poor"]
DEPLOYMENTS: tuple[Deployment, ...] = get_args(Deployment)
SKIES: tuple[Sky, ...] = get_args(Sky)
TEMPERATURES: tuple[Temperature, ...] = get_args(Temperature)
COMPETENCES = "pushover", "moderate", "challenging", "hairy", "hideous"
_Percents = tuple[Annotated[int, Field(ge=0, le=1000)], ...]


class TerrainEffect(Declared):
    """What a kind of terrain does. With no cost it is impassable."""

    cost: Annotated[int | None, optional("x", 1, 99)] = 3
    road: int = number(1, "By road", 1, 99)
    jams: bool = Field(default=True, title="Roads jam", description="In a cold storm, or while a side mobilises.")
    lethality: int = number(100, "Lethality (%)", 0, 1000)
    survivability: int = number(100, "Survivability (%)", 1, 1000)
    light: int = number(100, "Light equipment (%)", 1, 1000)
    urban: bool = False


_TERRAIN = {
    "open field sand beach river village building": TerrainEffect(),
    "light_woods woods bocage": TerrainEffect(survivability=150, light=200),
    "rough hills": TerrainEffect(cost=4, road=2, jams=False, survivability=150, light=200),
    "marsh": TerrainEffect(cost=4, light=200),
    "town city": TerrainEffect(cost=2, survivability=200, light=300, urban=True),
    "mountain lake sea": TerrainEffect(cost=None),
}
STANDARD_TERRAIN = {entry: row for entries, row in _TERRAIN.items() for entry in entries.split()}


class Movement(Declared):
    """Stacking, and the MPs that units have and spend."""

    stacking: int = number(2, "Units in a hex", 1, 9)
    supplied: int = number(12, "MPs in supply", 0, 99)
    short: int = number(10, "With an empty stockpile", 0, 99)
    unsupplied: int = number(6, "Out of supply", 0, 99)
    crowded: int = number(1, "More to join a friend", 0, 99)
    hostile: int = number(1, "More for a hex that is not friendly", 0, 99)
    night: int = number(1, "More on a PM turn", 0, 99)
    disengaging: int = number(4, "More to leave the enemy's side", 0, 99)
    fording: int = number(3, "More from a river to hostile, roadless ground", 0, 99)
    jam: int = number(1, "More on a jammed road", 0, 99)
    fatigue: int = number(1, "Readiness lost for each MP", 0, 99)
    maneuver: int = number(6, "MPs for a hex of maneuver", 1, 99)
    longest_plot: int = number(2, "Hexes in a plot", 1, 9)


class Posture(Declared):
    """What a sub-unit's deployment does."""

    strength: int = percent(100, "Strength")
    recovery: int = number(3, "Readiness regained", 0, 100)


STANDARD_POSTURES = {
    "forward": Posture(),
    "reserve": Posture(strength=60, recovery=8),
    "rest": Posture(strength=30, recovery=15),
}


class Combat(Declared):
    """The figures of ground combat."""

    competences: _Percents = Field(
        default=(80, 90, 100, 110, 120), min_length=5, max_length=5, title="Competence, pushover to hideous (%)"
    )
    static_readiness: int = number(75, "Readiness to be static", 0, 101)
    static_lethality: int = number(125, "Static lethality (%)", 1, 1000)
    static_survivability: int = number(150, "Static survivability (%)", 1, 1000)
    light: int = number(2, "Light equipment has survivability up to", 0, 99)
    river: int = percent(75, "Lethality from a river hex")
    ground_ratio: int = number(20, "Ground ratio at even strengths", 0, 1000)
    least_ratio: int = number(2, "Least ground ratio", 0, 100)
    artillery_ratio: int = number(10, "Artillery ratio at even strengths", 0, 1000)
    support: int = percent(50, "Strength lent by ranged support")
    frailty: int = number(2, "A tested item dies this many times…", 0, 99)
    toughness: int = number(4, "…in its survivability and this many", 1, 99)
    fatigue: int = number(5, "Readiness lost in a combat", 0, 100)
    shock: int = percent(20, "And this share of the ground ratio")
    broken: int = percent(10, "A sub-unit is lost below")
    trapped: int = percent(5, "Equipment lost with no retreat")
    trapped_fatigue: int = number(5, "Readiness lost with no retreat", 0, 100)
    safe: int = number(3, "Units rest by themselves beyond", 0, 99, "In hexes from the enemy.")


class Chemistry(Declared):
    """What chemical weapons do in one kind of weather."""

    artillery: int = number(100, "Artillery (%)", 0, 1000)
    fatigue: int = number(0, "Readiness lost", 0, 100)


STANDARD_CHEMISTRY = {
    "fair_cold": Chemistry(artillery=120, fatigue=2),
    "fair_mild": Chemistry(artillery=120, fatigue=2),
    "fair_warm": Chemistry(artillery=110, fatigue=4),
    "cloudy_cold": Chemistry(artillery=100, fatigue=2),
    "cloudy_mild": Chemistry(artillery=130, fatigue=2),
    "cloudy_warm": Chemistry(artillery=130, fatigue=4),
    "storms_cold": Chemistry(),
    "storms_mild": Chemistry(),
    "storms_warm": Chemistry(),
}


class Visibility(Declared):
    """The flying conditions under one kind of sky."""

    am: Flying = Field(default="very_good", title="AM")
    pm: Flying = Field(default="good", title="PM")


STANDARD_FLYING = {
    "fair": Visibility(),
    "cloudy": Visibility(am="good", pm="poor"),
    "storms": Visibility(am="poor", pm="very_poor"),
}


class Air(Declared):
    """The figures of the air phase."""

    good: int = percent(20, "Good conditions, for each point of avionics")
    poor: int = percent(15, "Poor conditions")
    very_poor: int = percent(10, "Very poor conditions")
    fatigue: int = number(10, "Readiness lost if all fly", 0, 100)
    recovery: int = number(5, "Readiness regained", 0, 100)
    interception: int = number(5, "Deadliness of fighters", 0, 100)
    worst_loss: int = percent(25, "Greatest loss in a turn")
    least_claim: int = number(120, "Claims, at least (%)", 0, 1000)
    most_claim: int = number(200, "Claims, at most (%)", 0, 1000)
    support_points: int = number(50, "Points for one of close support", 1, 99_999)
    strike_points: int = number(500, "Points for a strike", 1, 99_999)
    recce_points: int = number(5, "Points for 1% of spotting", 1, 99_999)
    airbase_loss: int = number(10, "Most aircraft lost to an airbase strike", 1, 999)
    airbase_fatigue: int = number(5, "Readiness lost to it", 0, 100)
    troop_chance: int = percent(1, "Chance that a strike hits a sub-unit")
    troop_ratio: int = percent(100, "Loss ratio of a hit")
    troop_fatigue: int = number(20, "Most readiness lost to a hit", 1, 100)


class Special(Declared):
    """The figures of landings, special forces and missiles."""

    closing: int = number(10, "Last turns with no landings", 0, 999)
    surprise: int = number(166, "Strength of a landing (%)", 0, 1000)
    day_loss: int = percent(6, "Equipment lost, AM")
    night_loss: int = percent(3, "Equipment lost, PM")
    aircraft: int = number(500, "Enemy aircraft for 1% more", 1, 99_999)
    depth: int = number(5, "Hexes of depth for 1% more", 1, 999)
    worst_loss: int = percent(30, "Greatest loss")
    day_fatigue: int = number(10, "Readiness lost, AM", 0, 100)
    night_fatigue: int = number(20, "Readiness lost, PM", 0, 100)
    port_fatigue: int = number(20, "Readiness lost to a port raid", 0, 100)
    intelligence: int = percent(10, "Spotting for an intelligence mission")
    salvo: int = number(12, "Missiles in a salvo", 1, 999)
    conventional: int = percent(50, "Chance of a salvo without chemicals")
    open_campaigns: bool = Field(default=False, title="Each side learns which units the other sends beyond the map")


class Logistics(Declared):
    """The figures of stockpiles and arrivals."""

    most: int = number(1000, "Greatest stockpile", 1, 99_999, "A raid's chance is the stockpile out of this.")
    attack: int = number(1, "Cost of an attack", 0, 999)
    short: int = percent(50, "Recovery with an empty stockpile")
    diversion: int = number(3, "Hexes by which an arrival may be diverted", 0, 20)


class Works(Declared):
    """What mines, abatis, forts, berms and blown bridges do. Those that a trigger makes always count."""

    from_map: bool = Field(default=False, title="Those drawn on the map count")
    obstacle: int = number(3, "More MPs for abatis or known mines", 0, 20)
    mine_loss: int = percent(3, "Equipment lost to a hidden minefield")
    mine_fatigue: int = number(10, "Readiness lost to it", 0, 100)
    fort: int = number(125, "Survivability in a fort or behind a berm (%)", 1, 1000)


class Leaders(Declared):
    """What named leaders and aces add to lethality and survivability."""

    leader: int = percent(3, "A leader, for each point of rating")
    reach: int = number(2, "Hexes within which he helps his corps", 0, 20)
    ace: int = percent(5, "An ace, for each point of rating")


class CarryOver(Declared):
    """What becomes of units between the battles of a campaign."""

    replacement: int = percent(50, "Chance that each lost item is replaced")
    seasoning: int = percent(50, "Chance that a survivor that took losses gains experience")
    experience: int = percent(3, "Lethality and survivability for each level")


class Politics(Declared):
    """What changes a country's morale."""

    country_hexes: int = number(30, "Hexes for a point of morale", 1, 9999)
    urban_hexes: int = number(6, "Urban hexes for a point", 1, 9999)
    desertion: int = number(5, "Morale lost when an ally makes peace", 0, 999)


class Victory(Declared):
    """The victory levels between which a game is drawn."""

    lower: int = number(-3, "The second side wins below", -999, 999, "The first side's morale less the second's.")
    upper: int = number(3, "The first side wins above", -999, 999)
    long_turns: int = number(60, "Turns in a long game", 1, 999)
    long_lower: int = number(-3, "In it, the second side wins below", -999, 999)
    long_upper: int = number(3, "And the first above", -999, 999)

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.lower > self.upper or self.long_lower > self.long_upper:
            raise ValueError("a lower bound of victory is above its upper bound")
        return self


class Season(Declared):
    """The chances of each temperature and each sky."""

    cold: int = percent(0, "Cold")
    mild: int = percent(60, "Mild")
    warm: int = percent(40, "Warm")
    fair: int = percent(50, "Fair")
    cloudy: int = percent(40, "Cloudy")
    storms: int = percent(10, "Storms")

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.cold + self.mild + self.warm != 100 or self.fair + self.cloudy + self.storms != 100:
            raise ValueError("a season's temperatures must add up to 100, and so must its skies")
        return self


STANDARD_SEASONS = {
    "winter": Season(cold=60, mild=40, warm=0, fair=30, cloudy=60),
    "spring": Season(cold=30, warm=10, fair=40, cloudy=50),
    "summer": Season(),
    "autumn": Season(cold=20, warm=20, fair=30, cloudy=60),
}


class Settings(Declared):
    """The options of a game, and every figure of its rules."""

    long_game: bool = False
    season: Literal["winter", "spring", "summer", "autumn"] = "summer"
    chemical: bool = Field(default=False, title="Chemical weapons")
    competence: Literal["pushover", "moderate", "challenging", "hairy", "hideous", "random"] = "challenging"
    special_operations: bool = True
    air_campaign: bool = Field(default=True, description="Otherwise the computer allots both sides' aircraft.")
    deployments: bool = Field(default=True, title="Sub-unit deployments", description="Or the computer sets them.")
    limited_intelligence: bool = True
    literal_scoring: bool = literal_scoring_setting()
    second_side_first: bool = Field(default=False, title="The second side gives its orders first")
    forecasts: _Percents = Field(default=(90, 80, 70), max_length=9, title="Accuracy of the forecasts (%)")
    movement: Movement = Movement()
    combat: Combat = Combat()
    air: Air = Air()
    special: Special = Field(default=Special(), title="Special operations")
    logistics: Logistics = Field(default=Logistics(), title="Supply")
    works: Works = Field(default=Works(), title="Mines, forts and bridges")
    politics: Politics = Field(default=Politics(), title="Morale")
    victory: Victory = Victory()
    leaders: Leaders = Field(default=Leaders(), title="Leaders and aces")
    winter: Winter = Field(default=Winter(), title="Frost, snow and mud")
    carry_over: CarryOver = Field(default=CarryOver(), title="Between the battles of a campaign")
    terrain: Annotated[dict[str, TerrainEffect], RefersTo("terrain_types"), Sheet()] = Field(
        default_factory=lambda: dict(STANDARD_TERRAIN),
        description="A hex's cover counts, or else its ground. Nothing opens ground that is impassable.",
    )
    postures: Annotated[dict[str, Posture], Sheet()] = Field(
        default_factory=lambda: dict(STANDARD_POSTURES), title="Deployments"
    )
    seasons: Annotated[dict[str, Season], Sheet()] = Field(default_factory=lambda: dict(STANDARD_SEASONS))
    flying: Annotated[dict[str, Visibility], Sheet()] = Field(
        default_factory=lambda: dict(STANDARD_FLYING), title="Flying conditions"
    )
    chemistry: Annotated[dict[str, Chemistry], Sheet()] = Field(
        default_factory=lambda: dict(STANDARD_CHEMISTRY), title="Chemical effects"
    )
