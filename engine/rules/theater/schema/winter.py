"""The figures of frost, snow and mud."""

from typing import Annotated, Literal

from pydantic import Field

from engine.model.fields import Declared, Sheet, number, percent

Ground = Literal["firm", "frozen", "snow", "mud"]


class Going(Declared):
    """What one state of the ground does."""

    off_road: int = number(0, "More MPs off a road", 0, 20)
    road: int = number(0, "More MPs on a road", 0, 20)
    ice: bool = Field(default=False, title="Rivers and marshes freeze")
    attack: int = percent(100, "Attackers' lethality")
    air: int = percent(100, "Aircraft effectiveness")
    recovery: int = percent(100, "Recovery")
    upkeep: int = number(0, "More supplies used a turn", 0, 999)


STANDARD_GOINGS = {
    "firm": Going(),
    "frozen": Going(ice=True, recovery=85, upkeep=2),
    "snow": Going(off_road=1, road=1, ice=True, attack=85, air=80, recovery=70, upkeep=4),
    "mud": Going(off_road=2, attack=80, air=90, recovery=85, upkeep=2),
}


class Winter(Declared):
    """How the ground follows the weather, and what it does. Each cold turn adds a point of frost."""

    freezes_at: int = number(3, "Frost at which the ground freezes", 1, 99)
    deepest: int = number(8, "Deepest frost", 1, 99, "A winter game starts with it.")
    mild_thaw: int = number(1, "Frost lost in a mild turn", 0, 99)
    warm_thaw: int = number(2, "Frost lost in a warm turn", 0, 99)
    goings: Annotated[dict[str, Going], Sheet()] = Field(
        default_factory=lambda: dict(STANDARD_GOINGS), title="Effects of the ground"
    )
