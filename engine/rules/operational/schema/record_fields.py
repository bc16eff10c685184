"""What sides, countries, formations, objectives and markers carry."""

from typing import Annotated, Literal

from pydantic import Field

from engine.grid.hexes import Hex
from engine.model.fields import PER_TURN, CountryId, Declared, RefersTo, Sheet, SideId, Unset, number, optional
from engine.model.schema import CampaignFields, PaintedLayer, Schema
from engine.model.triggers import CONDITIONS, EFFECTS
from engine.rules.operational.schema.definitions import MOST_STEPS, Definition, UnitSetup
from engine.rules.operational.schema.schedules import Allotment, Calendar
from engine.rules.operational.schema.settings import MovementType, Settings

OWNER = "owner"
LANES = "sea_lane"
SOURCE = "supply_source"
STRONGPOINT = "strongpoint"
MINEFIELD = "minefield"
DETACHMENT = "detachment"
HANDICAPS = {"handicapped": -1, "normal": 0, "plus": 1, "double_plus": 2}
_SUPPLY_PER_HANDICAP = 25
"""In percent."""
BurstLevel = Literal["none", "minimum", "reduced", "maximum"]
_Owner = Annotated[SideId | None, Unset("Whose hex it is")]
_Trigger = Annotated[str | None, RefersTo("triggers"), Unset("No trigger")]
_Depth = Annotated[int | None, optional("Any", 1, 99)]


class Exposure(Declared):
    """The ranges, in hexes, at which a side sees hidden enemies."""

    combat_seen: int = number(3, "Combat units show at", 1, 20)
    combat_known: int = number(1, "And show fully at", 1, 20)
    other_seen: int = number(2, "Other units show at", 1, 20)
    other_known: int = number(1, "And show fully at", 1, 20)
    recon: int = number(2, "More for recon units", 0, 9)
    overcast: int = number(0, "Less when overcast", 0, 9)
    rain: int = number(0, "Less in rain", 0, 9)
    storm: int = number(1, "Less in a storm", 0, 9)
    twilight: int = number(0, "Less in twilight", 0, 9)
    night: int = number(1, "Less at night", 0, 9)


class SideRules(Declared):
    """What a side carries: its handicaps, and the figures in which armies differ."""

    handicap: Literal["handicapped", "normal", "plus", "double_plus"] = Field(
        default="normal", description="Each step gives 25% more supply, one more replacement and +1 on attack dice."
    )
    supply: Literal[0, 25, 50] = Field(default=0, title="More supply (%)")
    replacements: int = number(0, "More replacements", 0, 2)
    dice: int = number(0, "Added to attack dice", 0, 2)
    points: int = number(0, "Starting points", 0, 99_999)
    hidden: bool = Field(default=True, title="Its units are hidden")
    minefield: int = number(4, "Penalty of its minefields", 0, 9)
    remnant: int = number(2, "Penalty of its remnants", 0, 9)
    detachment: int = number(3, "Penalty of its detachments", 0, 9)
    detachment_turns: int = number(2, "Turns that they last", 1, 9)
    entrenchment: int = number(1, "Shift when entrenched", 0, 9)
    artillery: int = number(0, "Extra shift with artillery", 0, 9)
    winter_trained: bool = Field(
        default=False, title="Trained for winter", description="Snow costs it no shift in attack, and no supply."
    )
    exposure: Exposure = Field(default=Exposure(), title="How far it sees")

    @property
    def supply_percent(self) -> int:
        return 100 + self.supply + _SUPPLY_PER_HANDICAP * HANDICAPS[self.handicap]

    @property
    def extra_replacements(self) -> int:
        return self.replacements + HANDICAPS[self.handicap]

    @property
    def dice_bonus(self) -> int:
        return self.dice + HANDICAPS[self.handicap]


class Fortification(Declared):
    """A type of strongpoint."""

    table: Literal["strongpoint", "fort"] = Field(default="strongpoint", title="Results table")
    steps: int = number(1, "Steps", 1, MOST_STEPS)
    strength: int = number(2, "Strength of each step", 1, 99)
    anti_shock: int = number(0, "Anti-shock", 0, 4)
    delay: Annotated[int | None, optional("Losses are permanent", 1, 99)] = Field(
        default=None, title="Turns to recover a step"
    )
    supplied: bool = Field(default=False, title="It supplies its own hex")
    points: int = number(5, "Points", 0, 9999)


class Interdiction(Declared):
    """What a country's aircraft or partisans add to the cost of the roads around them."""

    radius: int = number(1, "Radius", 0, 9)
    penalty: int = number(4, "Penalty", 0, 9)
    reduced: int = number(2, "When suppressed", 0, 9)
    depth: _Depth = Field(default=None, title="Hexes from the front")


class CountryRules(Declared):
    """What a country carries: its transport, its assets and its schedule."""

    nations: str = Field(default="", title="Subordinate nations")
    refit: int = number(200, "Refit value (%)", 0, 999)
    truck_ops: int = number(30, "OPs by truck", 0, 999)
    rail_ops: int = number(60, "OPs by rail", 0, 999)
    sea_hexes: int = number(60, "Hexes by sea transport", 1, 200, "The longest voyage from port to port.")
    alert_step: int = number(10, "Alert for a step", 1, 999, "The alert points that give a replacement.")
    alert_unit: int = number(25, "Alert for a unit", 1, 999, "The alert points that release one.")
    works_depth: _Depth = Field(
        default=None,
        title="Depth of its works",
        description="How far from the front it may place mines and strongpoints.",
    )
    schedule: Annotated[tuple[Allotment, ...], PER_TURN, Sheet()] = Field(
        default=(Allotment(),), title="Turn by turn", min_length=1
    )
    air: Interdiction = Field(default=Interdiction(), title="Air interdiction")
    partisans: Interdiction = Interdiction(penalty=2, reduced=1)
    strongpoint: Fortification = Field(default=Fortification(), title="The strongpoints that it builds")


class Division(Declared):
    """What a formation carries."""

    insignia: str = Field(
        default="", max_length=4, description="A few letters for its counters. By default, its number."
    )
    integrity: int = number(25, "Integrity bonus (%)", 0, 200, "With none, it is no division, and its parent may be.")
    radius: int = number(3, "Integrity radius", 0, 99)
    alternate: Annotated[Hex | None, Unset("None")] = Field(default=None, title="Alternate entry hex")
    on_alert: bool = Field(
        default=False, title="Alert points release its units", description="If it is a reinforcement."
    )


class Span(Declared):
    """A run of turns, with both ends."""

    first: int = number(1, "From turn", 1, 999)
    last: int = number(999, "To turn", 1, 999)


class ObjectivePoints(Declared):
    """What an objective is worth to one side."""

    per_turn: Annotated[int | None, optional("The objective's points", 0, 9999)] = Field(
        default=None, title="Points a turn"
    )
    capture: int = number(0, "Once, for capturing it", 0, 9999)
    turns: tuple[Span, ...] = Field(default=(), title="Active only in these turns")


class ObjectiveRules(Declared):
    """What an objective carries."""

    flak: bool = Field(default=False, title="It has flak until it is captured")
    alert: int = number(0, "Alert points when captured", 0, 999)
    alerted: Annotated[CountryId | None, Unset("Nobody")] = Field(default=None, title="They go to")
    prizes: Annotated[dict[str, ObjectivePoints], RefersTo("sides")] = Field(
        default_factory=dict, title="For each side"
    )


class Stage(Declared):
    """What a supply source grows into, once it has worked for some turns."""

    after: int = number(3, "After turns of work", 1, 999)
    burst: int = number(16, "Burst OPs", 0, 999)
    going: MovementType = Field(default="supply", title="Bursts as")
    feeds_trucks: bool = True
    replacements: bool = Field(default=True, title="Gives replacements")
    supply: int = number(0, "Adds to the supply level (%)", 0, 100)


class Source(Declared):
    """The marker of a supply source."""

    kind: Literal["edge", "port", "beachhead", "dump", "drop_zone"] = "edge"
    country: Annotated[CountryId | None, Unset("All of the side whose hex it is")] = None
    first: int = number(1, "First turn", 1, 999)
    last: int = number(999, "Last turn", 1, 999)
    repairs: int = number(0, "Turns of repair", 0, 99, "It stays shut this long, whenever it is taken from the enemy.")
    opened_by: _Trigger = Field(default=None, title="Shut until this has fired")
    closed_by: _Trigger = Field(default=None, title="Shut for good once this has fired")
    burst: int = number(10, "Burst OPs", 0, 999)
    going: MovementType = Field(default="leg", title="Bursts as")
    feeds_trucks: bool = True
    replacements: bool = Field(default=True, title="Gives replacements")
    supply: int = number(0, "Adds to the supply level (%)", 0, 100, "Of its countries, while it works.")
    stock: int = number(3, "Stock", 0, 99, "The turns for which a dump or drop zone works without a trace.")
    stopped: Literal["while_taken", "for_good_once_taken", "while_enemy_is_adjacent"] = "while_taken"
    clear: BurstLevel = Field(default="maximum", title="Level when clear")
    overcast: BurstLevel = Field(default="maximum", title="When overcast")
    rain: BurstLevel = Field(default="maximum", title="In rain")
    storm: BurstLevel = Field(default="maximum", title="In a storm")
    stages: tuple[Stage, ...] = Field(
        default=(), title="It grows", description="It starts again from nothing if the enemy takes it."
    )

    @property
    def develops(self) -> bool:
        """Whether it opens, shuts or grows by more than its turns, so that its side must be told when it does."""
        return bool(self.repairs or self.opened_by or self.closed_by or self.stages)

    def after_working(self, turns: int) -> "Source":
        """Its figures once it has worked for some turns."""
        reached = [stage for stage in self.stages if stage.after <= turns]
        if not reached:
            return self
        latest = max(reached, key=lambda stage: stage.after)
        return self.model_copy(update=latest.model_dump(exclude={"after"}))


class Strongpoint(Fortification):
    """The marker of a strongpoint."""

    side: _Owner = None


class Minefield(Declared):
    """The marker of a minefield."""

    side: _Owner = None
    value: int = number(3, "Value", 1, 3)


class Detachment(Declared):
    """The marker of a detachment, which slows the enemy as he enters its hex."""

    side: _Owner = None


SCHEMA = Schema(
    settings=Settings,
    environment=Calendar,
    tables={
        "sides": SideRules,
        "countries": CountryRules,
        "formations": Division,
        "units": UnitSetup,
        "objectives": ObjectiveRules,
    },
    lists={"definitions": Definition},
    markers={SOURCE: Source, STRONGPOINT: Strongpoint, MINEFIELD: Minefield, DETACHMENT: Detachment},
    layers={OWNER: PaintedLayer("Starting owner", "sides"), LANES: PaintedLayer("Sea lanes", "sides")},
    reinforcements=True,
    entry_anywhere=True,
    conditions=CONDITIONS,
    effects=EFFECTS,
    special_rules=True,
    turn_minutes=24 * 60,
    supply_lines=True,
    hidden_formations=True,
    hidden_minefields=True,
    leaders=(
        "A leader adds to his side's strength in any combat near him, and an ace adds more to that of his own unit. "
        "Both add more with a higher rating."
    ),
    campaign_fields=CampaignFields(
        experience=("quality",), local=("mode", "entrenched", "reserve", "on_alert"), local_to_sides=("points",)
    ),
)
