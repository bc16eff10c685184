"""What tactical formations and units carry."""

from typing import Annotated, Literal

from pydantic import Field

from engine.model.fields import Declared, RefersTo, Unset, number
from engine.model.schema import STANCES, Schema
from engine.model.triggers import CONDITIONS, EFFECTS
from engine.rules.tactical.schema.equipment import Equipment
from engine.rules.tactical.schema.settings import Aircraft, Environment, Settings

MOST_PIECES = 20
BEST_RATING = 10

EquipmentId = Annotated[str, RefersTo("equipment")]


class Ratings(Declared):
    """A formation's ratings."""

    morale: int = number(6, "Morale", 1, 10, "How steady it is in an assault. Below 5, it may stop to reorganise.")
    control: int = number(6, "Control", 1, 10, "How well it reports what it sees and directs artillery.")
    supply: int = number(7, "Supply", 1, 10, "Its units start with this many tenths of their ammunition.")
    equipment: int = number(10, "Equipment", 1, 10, "Units added from now on get this many tenths of their pieces.")


class Air(Declared):
    """A country's air support."""

    air_support: Literal["none", "some", "many"] = Field(
        default="none", description="Some is 0 to 3 strikes a turn, and many 0 to 6."
    )
    strike_types: tuple[Aircraft, ...] = Field(default=("light_prop",), title="Aircraft, set by the nation's period")
    strike_control: Literal["none", "partial", "full"] = Field(
        default="none", description="Under standard command, strikes always choose their own targets."
    )


class Prize(Declared):
    """What an objective carries beside its value."""

    exit: bool = Field(
        default=True,
        title="It can be an exit",
        description="It is one if it is on the edge and an attack ends there. That side scores for leaving by it.",
    )


class Establishment(Declared):
    """What a unit is made of, and how it starts."""

    equipment: EquipmentId = ""
    pieces: int = number(3, "Pieces", 1, MOST_PIECES, "Vehicles, squads or guns.")
    transport: Annotated[EquipmentId | None, Unset("None")] = None
    transports: int = number(0, "Transports", 0, MOST_PIECES)
    mounted: bool = Field(default=False, description="Whether it starts aboard its transport.")
    ammunition: int = number(0, "Extra ammunition", -9, 9, "Tenths, beyond what its formation's supply gives.")
    hold_fire: bool = Field(default=False, description="Whether it starts with auto-fire off.")


SCHEMA = Schema(
    settings=Settings,
    sight=True,
    environment=Environment,
    tables={"countries": Air, "formations": Ratings, "units": Establishment, "objectives": Prize},
    lists={"equipment": Equipment},
    stances={
        **STANCES,
        "support": "Stay back, and shell the enemy near the waypoints first.",
        "hunt": "Ignore the objectives, and seek out the enemy.",
    },
    facing=True,
    reinforcements=True,
    setup_zones=True,
    conditions=CONDITIONS,
    effects=EFFECTS,
    special_rules=True,
    turn_minutes=5,
    entry_anywhere=True,
    hidden_formations=True,
    hidden_minefields=True,
    leaders=(
        "An ace makes his own unit's fire more accurate. A leader does a little of that for all friends near him, "
        "and steadies them in assaults."
    ),
)
