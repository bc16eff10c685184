"""What tactical formations and units carry."""

from typing import Annotated

from pydantic import Field

from engine.model.fields import Declared, RefersTo, Unset, number
from engine.model.schema import STANCES, Schema
from engine.rules.tactical.equipment import Equipment
from engine.rules.tactical.settings import Environment, Settings

MOST_PIECES = 20

EquipmentId = Annotated[str, RefersTo("equipment")]


class Ratings(Declared):
    morale: int = number(6, "Morale", 1, 10, "How steady it is in an assault.")
    control: int = number(6, "Control", 1, 10, "How well it reports what it sees and directs artillery.")
    supply: int = number(7, "Supply", 1, 10)


class Establishment(Declared):
    equipment: EquipmentId = ""
    pieces: int = number(3, "Pieces", 1, MOST_PIECES, "Vehicles, squads or guns.")
    transport: Annotated[EquipmentId | None, Unset("None")] = None
    transports: int = number(0, "Transports", 0, MOST_PIECES)
    mounted: bool = Field(default=False, description="Whether it starts aboard its transport.")
    hold_fire: bool = Field(default=False, description="Whether it starts with auto-fire off.")


SCHEMA = Schema(
    settings=Settings,
    environment=Environment,
    tables={"formations": Ratings, "units": Establishment},
    lists={"equipment": Equipment},
    stances={
        **STANCES,
        "support": "Stay back, and shell the enemy near the waypoints first.",
        "hunt": "Ignore the objectives, and seek out the enemy.",
    },
    facing=True,
)
