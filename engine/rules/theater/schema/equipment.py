"""What units and air forces are made of."""

from typing import Annotated, Literal

from pydantic import Field

from engine.model.fields import Declared, RefersTo, Sheet, SideId, Unset, number
from engine.play.aids import Airframe
from engine.play.views import Symbol
from engine.rules.theater.schema.settings import Deployment

AircraftId = Annotated[str, RefersTo("aircraft")]
Size = Literal["regiment", "brigade", "division", "corps", "headquarters"]
MOST_EXPERIENCE = 5


class Equipment(Declared):
    """The ratings of one type of equipment."""

    lethality: int = number(4, "Lethality", 0, 99)
    artillery: int = number(0, "Artillery value", 0, 99)
    survivability: int = number(4, "Survivability", 1, 99)


class Holding(Declared):
    """How many items of one type a sub-unit has."""

    type: Annotated[str, RefersTo("equipment")] = Field(default="", title="Equipment")
    count: int = number(10, "Count", 0, 9999)


class SubUnit(Declared):
    """A regiment or battalion within a unit, as the designer gives it."""

    name: str = ""
    readiness: int = number(100, "Readiness", 0, 100)
    deployment: Deployment = "forward"
    equipment: Annotated[tuple[Holding, ...], Sheet()] = Field(default=(), max_length=30)


class Establishment(Declared):
    """What a unit is, and what it starts with."""

    role: Literal["line", "headquarters", "artillery", "airborne", "marine"] = Field(
        default="line", description="An airborne or marine unit that is left off the map is in the theater reserve."
    )
    symbol: Symbol = "mechanised"
    size: Size = "division"
    experience: int = number(0, "Experience", 0, MOST_EXPERIENCE, "Each level adds to lethality and survivability.")
    sub_units: tuple[SubUnit, ...] = Field(default=(), title="Sub-units", max_length=20)

    @property
    def supports(self) -> bool:
        """Whether it lends its fire to its corps from behind the line."""
        return self.role in ("headquarters", "artillery")

    @property
    def lands(self) -> bool:
        """Whether it can land from the theater reserve."""
        return self.role in ("airborne", "marine")


class Aircraft(Declared):
    """All that a side has of one type of aircraft."""

    side: Annotated[SideId | None, Unset("Neither")] = None
    picture: Airframe = "swept"
    count: int = number(100, "Count", 0, 99_999)
    readiness: int = number(100, "Readiness", 0, 100)
    superiority: int = number(5, "Air superiority", 0, 10)
    strike: int = number(5, "Strike", 0, 10)
    support: int = number(5, "Close support", 0, 10)
    recce: int = number(0, "Recce", 0, 10, "A type with any is a recce type.")
    avionics: int = number(3, "Avionics", 1, 5)
    survivability: int = number(5, "Survivability", 1, 10)
    nations: str = Field(default="", title="Flown by", description="The template files whose random forces get it.")
