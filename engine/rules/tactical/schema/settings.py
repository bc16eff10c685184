"""Every number in the rules, with its default."""

from typing import Annotated, Literal

from pydantic import Field

from engine.model.fields import Declared, Direction, RefersTo, Unset, number, percent
from engine.play.endings import literal_scoring_setting
from engine.rules.tactical.schema.options import OrderTests, VehicleDamage

Aircraft = Literal["light_prop", "heavy_prop", "light_jet", "heavy_jet"]
Passage = Literal["clear", "ford", "swim", "closed"]


class TerrainEffect(Declared):
    """What one kind of ground, cover, works or river does."""

    passage: Passage = Field(
        default="clear", description="Who may enter: anyone, those who ford, those who swim, or nobody."
    )
    base_cost: Annotated[int | None, Field(ge=1, le=50), Unset("As the ground")] = Field(
        default=None, description="Replaces the cost of firm or soft ground."
    )
    extra_cost: int = number(0, "Extra cost", 0, 50)
    blocks_road: bool = Field(default=False, description="A road gives no benefit in this hex.")
    height: int = number(0, "Height", 0, 5, "How many levels it rises above the ground, to block sight.")
    cover: int = percent(0, "Cover", "The chance that a direct shot misses. Only the best in a hex counts.")
    front_cover: int = percent(0, "Cover from the front")
    direct_save: int = percent(0, "Save against hits", "For unarmoured equipment under direct fire.")
    shelter: int = percent(0, "Shelter from shelling", "For unarmoured equipment. Unequal shelters both count.")
    conceals: bool = Field(default=False, description="Concealable units that start here are hidden.")


def _standard_terrain() -> dict[str, TerrainEffect]:
    plain = TerrainEffect()
    water = TerrainEffect(passage="swim", base_cost=4)
    screen = TerrainEffect(height=1, cover=20, shelter=20)
    town = TerrainEffect(base_cost=2, height=1, cover=20, shelter=50, conceals=True)
    obstacle = TerrainEffect(extra_cost=1, blocks_road=True)
    return {
        "open": plain,
        "field": TerrainEffect(extra_cost=1),
        "rough": TerrainEffect(extra_cost=1),
        "hills": TerrainEffect(extra_cost=1, front_cover=20),
        "marsh": TerrainEffect(extra_cost=2),
        "sand": TerrainEffect(extra_cost=1),
        "beach": plain,
        "mountain": TerrainEffect(extra_cost=5, height=1, cover=20, shelter=20),
        "river": water,
        "lake": water,
        "sea": water,
        "ice": plain,
        "light_woods": screen.model_copy(update={"conceals": True}),
        "woods": screen.model_copy(update={"extra_cost": 1, "conceals": True}),
        "bocage": screen.model_copy(update={"extra_cost": 2}),
        "village": screen,
        "town": town,
        "city": town,
        "building": screen.model_copy(update={"shelter": 50}),
        "mines": obstacle,
        "abatis": obstacle,
        "fort": TerrainEffect(extra_cost=1, direct_save=50, shelter=50),
        "berm": TerrainEffect(height=1, front_cover=20),
        "escarpment": plain,
        "stream": TerrainEffect(passage="ford", extra_cost=2),
        "dry_stream": TerrainEffect(extra_cost=1, cover=20, shelter=20),
        "minor_river": TerrainEffect(passage="ford", extra_cost=2),
        "major_river": TerrainEffect(passage="swim", extra_cost=4),
    }


STANDARD_TERRAIN = _standard_terrain()


class Movement(Declared):
    """Costs in movement points, and the limit on stacking."""

    firm_cost: int = number(3, "Firm ground", 1, 50)
    soft_cost: int = number(4, "Soft ground", 1, 50)
    road_cost: int = number(1, "Along a road or track", 1, 50)
    muddy_track_cost: int = number(2, "Along a soft track, if road-bound", 1, 50)
    road_bound_cost: int = number(2, "Extra off road, if road-bound", 0, 50)
    flying_cost: int = number(1, "Any hex, for a helicopter", 1, 50)
    slope_factor: int = number(2, "Factor for changing level", 1, 10)
    stacking: int = number(3, "Units in a hex", 1, 10)
    settling: int = percent(10, "Chance of becoming static", "After a turn spent neither moving nor firing.")


class Radius(Declared):
    """How many hexes a unit sees."""

    stationary: int = number(16, "Stationary", 1, 30)
    moving: int = number(8, "Moving", 1, 30)


class Seeing(Declared):
    """How far units see, and which of them spot for the guns."""

    daylight: Radius = Radius()
    twilight: Radius = Radius(stationary=12, moving=6)
    night: Radius = Radius(stationary=4, moving=1)
    night_vision: Radius = Radius(stationary=8, moving=2)
    thermal: Radius = Radius(stationary=12, moving=6)
    light_precipitation: int = number(2, "Lost to light precipitation", 0, 30)
    heavy_precipitation: int = number(6, "Lost to heavy precipitation", 0, 30)
    reporting: int = number(7, "Control needed to spot", 1, 20)
    halted_bonus: int = number(1, "Control bonus for not moving", 0, 10)
    static_bonus: int = number(2, "Further bonus for being static", 0, 10)


class DirectFire(Declared):
    """The miss tests and dice of fire at a unit in sight."""

    target_moving: int = percent(20, "Miss if the target is moving")
    firer_moved: int = percent(30, "Miss if the firer has moved", "Stabilised equipment is exempt.")
    target_static: int = percent(10, "Miss if the target is static")
    target_smoked: int = percent(20, "Miss if the target is in smoke")
    armour_die: int = number(5, "Die taken from armour", 1, 20)
    soft_die: int = number(10, "Die for unarmoured targets", 1, 100)
    armour_factor: int = number(8, "Armour factor without a hard attack", 1, 100)
    most_volleys: int = number(2, "Most volleys, as a multiple of the rate", 1, 10)
    reaction: int = percent(20, "Kill chance needed for auto-fire")
    effective: int = percent(40, "Kill chance called effective")
    lethal: int = percent(90, "Kill chance called lethal")


class IndirectFire(Declared):
    """The effect and scatter of shelling."""

    die: int = number(32, "Die, and factor on side armour", 1, 200)
    blind: int = percent(50, "Effect on an unspotted hex")
    scatter: int = percent(20, "Basic chance of scatter")
    scatter_per_hex: int = percent(1, "Scatter added per hex of range")
    scatter_per_control: int = percent(3, "Scatter removed per point of control")
    least_scatter: int = percent(5, "Least chance of scatter")
    most_scatter: int = percent(60, "Greatest chance of scatter")
    intersection: int = number(3, "Roads that make an intersection", 2, 6)


class Assault(Declared):
    """The morale checks and length of a close assault."""

    morale_die: int = number(10, "Morale die", 2, 20)
    morale_bonus: int = number(2, "Bonus to each round's morale check", 0, 10)
    rounds: int = number(10, "Most rounds", 1, 50)


class Supply(Declared):
    """How ammunition is spent and restored."""

    depletion: int = percent(50, "Chance that a volley uses a tenth")
    low: int = number(2, "Tenths at which ammunition is called low", 0, 10)
    by_day: int = number(1000, "Resupply divisor by day", 1, 9999, "The chance is morale × supply × control ÷ this.")
    in_twilight: int = number(1500, "Resupply divisor in twilight", 1, 9999)
    at_night: int = number(3000, "Resupply divisor at night", 1, 9999)


class AirStrikes(Declared):
    """How many strikes there are, how they find a target, and what they do to it."""

    some: int = number(3, "Most strikes a turn, with some support", 0, 20)
    many: int = number(6, "Most strikes a turn, with many", 0, 20)
    shots: int = number(4, "Shots in a strike", 1, 20)
    light_prop: int = number(4, "Soft attack of a light prop", 0, 10)
    heavy_prop: int = number(6, "Soft attack of a heavy prop", 0, 10)
    light_jet: int = number(8, "Soft attack of a light jet", 0, 10)
    heavy_jet: int = number(10, "Soft attack of a heavy jet", 0, 10)
    mistake: int = percent(2, "Chance of attacking a nearby hex by mistake")
    nearby: int = number(3, "Hexes that count as nearby", 1, 20)
    richer: int = number(2, "How many times richer a target must be to divert a strike", 1, 20)
    lost_per_hex: int = percent(3, "Chance of finding nothing, per hex of view lost", "To darkness or precipitation.")
    against_hidden: int = percent(50, "Effect on hidden units")
    run_in: int = number(8, "Hexes from which a strike runs in", 1, 30)
    wreck_smoke: int = percent(50, "Chance that a downed aircraft smokes its hex")


class Command(Declared):
    """Initiative, deferring and morale."""

    agility_die: int = number(3, "Die added to agility, less 1", 1, 20, "Under advanced command.")
    passing_over: int = percent(8, "Chance of losing a deferred go, per point of control below 10")
    shaken: int = percent(20, "Chance that losses cost a point of morale")
    steady: int = number(5, "Morale at which a formation never reorganises", 1, 10)
    reorganising: int = percent(20, "Chance of reorganising, per point below that")
    rallying: int = percent(50, "Chance that reorganising restores a point")


class Smoke(Declared):
    """How smoke is laid, drifts and clears."""

    die: int = number(25, "Die that a smoke mission must beat", 1, 200)
    clearing: int = percent(50, "Chance that smoke clears each turn")
    calm: int = percent(0, "Chance of drifting in a calm")
    light: int = percent(25, "Chance of drifting in a light wind")
    strong: int = percent(75, "Chance of drifting in a strong wind")
    fire: int = percent(25, "Chance that a vehicle kill starts a fire")
    fire_turns: int = number(3, "Turns that a fire burns", 1, 99)


class Engineering(Declared):
    """Mines, abatis and digging in."""

    mine_kill: int = percent(33, "Chance that mines destroy each piece")
    mine_spent: int = percent(5, "Chance that each such loss removes them")
    crushing: int = percent(5, "Chance of crushing abatis, per point of front armour")
    most_crushing: int = percent(90, "Greatest chance of crushing abatis")
    infantry_clear: int = percent(10, "Chance that infantry clear mines or abatis")
    engineers_clear: int = percent(25, "Chance that engineers do")
    infantry_dig: int = percent(5, "Chance that idle infantry build a fort")
    engineers_dig: int = percent(10, "Chance that idle engineers do")


class Leaders(Declared):
    """What named leaders and aces do, for each point of their rating."""

    ace_hits: int = percent(10, "An ace raises his unit's hit chances by")
    ace_control: int = number(1, "Control that an ace adds against scatter", 0, 10)
    reach: int = number(2, "Hexes within which a leader helps", 0, 20)
    leader_hits: int = percent(3, "A leader raises hit chances by")
    leader_morale: int = number(1, "Morale that a leader adds", 0, 10, "In assaults, and in tests for written orders.")


class CarryOver(Declared):
    """What forces regain between the battles of a campaign."""

    replacement: int = percent(70, "Chance that each lost piece is replaced")
    seasoning: int = percent(30, "Chance that a surviving formation gains morale")


class Edges(Declared):
    """Entering and leaving the map."""

    entry_spread: int = number(3, "Hexes that an arrival may spread from its entry", 0, 20)
    exit_range: int = number(2, "Hexes from an exit at which a unit may leave", 0, 20)
    exit_share: int = percent(20, "Share of its value that an exit scores")


class Victory(Declared):
    """The margins that grade a victory."""

    notable: int = percent(10, "Margin for a notable victory", "As a share of both starting forces together.")
    brilliant: int = percent(30, "Margin for a brilliant victory")
    pyrrhic: int = percent(50, "Losses that make a debatable victory Pyrrhic")


class Settings(Declared):
    """The optional rules, and the figures of every rule by section."""

    advanced_command: bool = Field(
        default=False, description="The formations of both sides act one at a time, the most agile first."
    )
    simple_spotting: bool = Field(default=False, description="Every hex is spotted and every enemy seen.")
    simple_ammunition: bool = Field(default=False, description="Ammunition never runs out.")
    written_orders: bool = Field(default=False, description="Units move only as their written orders allow.")
    vehicle_damage: bool = Field(default=False, description="Hits on armoured vehicles damage them section by section.")
    literal_scoring: bool = literal_scoring_setting()
    merge_across_formations: bool = Field(
        default=False,
        title="Remnants merge across formations",
        description="A unit's last piece may also join a like unit of another formation of its country.",
    )
    variation: int = number(
        0,
        "Variation in new units (%)",
        0,
        50,
        "The chance that a new unit has a piece fewer, and again one more; likewise for ammunition.",
    )
    command: Command = Field(default=Command(), title="Command and morale")
    movement: Movement = Movement()
    seeing: Seeing = Field(default=Seeing(), title="Sight and spotting")
    direct_fire: DirectFire = DirectFire()
    indirect_fire: IndirectFire = IndirectFire()
    assault: Assault = Assault()
    supply: Supply = Field(default=Supply(), title="Ammunition")
    air: AirStrikes = Field(default=AirStrikes(), title="Air strikes")
    smoke: Smoke = Field(default=Smoke(), title="Smoke and fires")
    engineering: Engineering = Field(default=Engineering(), title="Mines and engineering")
    leaders: Leaders = Field(default=Leaders(), title="Leaders and aces")
    order_tests: OrderTests = Field(default=OrderTests(), title="Written orders")
    damage: VehicleDamage = Field(default=VehicleDamage(), title="Vehicle damage")
    carry_over: CarryOver = Field(default=CarryOver(), title="Campaigns")
    edges: Edges = Field(default=Edges(), title="Arrivals and exits")
    victory: Victory = Field(default=Victory(), title="Victory levels")
    terrain: Annotated[dict[str, TerrainEffect], RefersTo("terrain_types")] = Field(default_factory=_standard_terrain)


class Environment(Declared):
    """The light, the weather and the state of the ground."""

    lighting: Literal["daylight", "twilight", "night"] = "daylight"
    precipitation: Literal["none", "light", "heavy"] = "none"
    ground: Literal["firm", "soft"] = "firm"
    wind: Literal["calm", "light", "strong"] = "calm"
    wind_direction: Direction = Field(default=0, title="Blowing towards")
