"""What the designer sets turn by turn. After a schedule's last row, that row holds."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeVar, get_args

from pydantic import Field

from engine.model.fields import PER_TURN, Declared, Sheet, Unset, number, optional

Weather = Literal["clear", "overcast", "rain", "storm"]
WEATHERS: tuple[Weather, ...] = get_args(Weather)
Ground = Literal["good", "mud", "frozen", "snow"]
"""In frost, good ground is frozen and bad ground is snow."""
Darkness = Literal["", "twilight", "night"]
SUPPLY_PERCENTAGES = 25, 50, 75, 100
_Odds = Annotated[int | None, optional("Usual", 0, 100)]
Row = TypeVar("Row", bound=Declared)


class Day(Declared):
    """The date and the weather of one turn."""

    date: str = ""
    time: str = Field(default="", title="Time of day")
    weather: Weather = "clear"
    ground: Literal["good", "bad"] = "good"
    cold: Annotated[Literal["mild", "freezing"] | None, Unset("By season")] = Field(
        default=None,
        description="When it freezes, good ground is frozen, bad ground is snow, and rain and storms bring snow.",
    )
    light: Annotated[Literal["daylight", "twilight", "night"] | None, Unset("By the time")] = None
    air: Annotated[Literal["good", "poor"] | None, Unset("By weather")] = None
    clear: _Odds = Field(default=None, title="Odds: clear", description="With random weather.")
    overcast: _Odds = Field(default=None, title="overcast")
    rain: _Odds = Field(default=None, title="rain")
    storm: _Odds = Field(default=None, title="storm")
    note: str = ""


class Calendar(Declared):
    """A scenario's environment."""

    days: Annotated[tuple[Day, ...], PER_TURN, Sheet()] = Field(default=(Day(),), title="Turn by turn", min_length=1)


class Allotment(Declared):
    """What a country gets in a turn."""

    supply: Literal[25, 50, 75, 100] = Field(default=100, title="Supply (%)")
    infantry: int = number(1, "Infantry steps", 0, 99)
    mechanised: int = number(0, "Mech. steps", 0, 99)
    trucks: int = number(1, "Trucks", 0, 99)
    trains: int = number(0, "Trains", 0, 99)
    ships: int = number(0, "Sea transport", 0, 99)
    air: int = number(0, "Air interdiction", 0, 99)
    partisans: int = number(0, "Partisans", 0, 99)
    minefield: int = number(0, "Minefields", 0, 99)
    strongpoint: int = number(0, "Strongpoints", 0, 99)
    leader: int = number(1, "Leaders", 0, 99)
    sortie: int = number(0, "Air sorties", 0, 99)
    barrage: int = number(0, "Barrages", 0, 99)
    carpet: int = number(0, "Carpet bombing", 0, 99)

    def stocks(self) -> dict[str, int]:
        """The things in it that are counted out and used up, by name. Sea transport is there only if there is any."""
        # Positions that were saved before there was sea transport must come out the same when they are verified.
        return self.model_dump(exclude={"supply"} if self.ships else {"supply", "ships"})


def ground_of(is_bad: bool, frost: bool) -> Ground:
    if frost:
        return "snow" if is_bad else "frozen"
    return "mud" if is_bad else "good"


def on_turn(schedule: Sequence[Row], turn: int) -> Row:
    """The row of a schedule that holds in a turn."""
    return schedule[min(max(turn, 1), len(schedule)) - 1]
