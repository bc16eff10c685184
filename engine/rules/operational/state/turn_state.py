"""Who is playing, the weather, and the running accounts of stocks and points."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.play.kernel.saving import Saveable, Saved
from engine.rules.operational.schema.schedules import Calendar, Darkness, Ground, Weather, ground_of

NO_AIM = -1
ENDED_FOR_GOOD = -1
"""The stock of a supply source that will never work again."""


class Placement(NamedTuple):
    """An asset on the map. Its kind may also be `shelling`, for interdiction by artillery."""

    country: str
    kind: str
    cell: int


class DiceTally(NamedTuple):
    """How many attack dice a side has rolled in all, and their sum."""

    dice: int = 0
    total: int = 0


@dataclass(slots=True)
class TurnState(Saveable):
    """The part of the state that belongs to no unit or hex. A list of two has an entry for each side."""

    SAVED = (
        "side",
        "seat",
        "weather",
        Saved("coming", attribute="next_weather"),
        "mud",
        "aim",
        "stocks",
        "placed",
        Saved("stores", attribute="depot_stocks"),
        Saved("working", attribute="working_depots"),
        "traces",
        Saved("alerts", attribute="alert_points"),
        "captors",
        Saved("held", attribute="turns_held"),
        Saved("earned", attribute="objective_points"),
        Saved("kills", attribute="kill_points"),
        Saved("lost", attribute="value_lost"),
        Saved("rolls", attribute="latest_rolls"),
        Saved("rolled", attribute="dice_tallies"),
        Saved("awaits_answers", unless_empty=True),
        Saved("frost", unless_empty=True),
        Saved("snow", unless_empty=True),
        Saved("darkness", unless_empty=True),
        Saved("new_schedule", unless_empty=True),
        Saved("repairs_left", unless_empty=True),
        Saved("turns_worked", unless_empty=True),
        Saved("supply_from_sources", unless_empty=True),
        Saved("supply_changes", unless_empty=True),
        Saved("mines_found", unless_empty=True),
    )

    side: int = 0
    seat: int = 0
    """The place, among its side's seats, of the one that is playing."""
    awaits_answers: bool = False
    """Whether the first side's turn has yet to open, because the scenario has put a question."""
    weather: Weather = "clear"
    next_weather: Weather = "clear"
    mud: bool = False
    frost: bool = False
    snow: bool = False
    """Whether snow lies, which is what bad ground is in frost."""
    darkness: Darkness = ""
    new_schedule: Calendar | None = None
    """The weather that a trigger has put in place of the scenario's."""
    aim: int = NO_AIM
    """The cell that the last order closed on, if that was a march."""
    stocks: dict[str, dict[str, int]] = field(default_factory=dict)
    """What each country has left of its allotment. Replacements accumulate."""
    placed: list[Placement] = field(default_factory=list)
    """Each asset placed since its side's turn began."""
    depot_stocks: dict[str, int] = field(default_factory=dict)
    """The turns for which each supply source could work without a trace, or `ENDED_FOR_GOOD`."""
    working_depots: list[str] = field(default_factory=list)
    repairs_left: dict[str, int] = field(default_factory=dict)
    """For each source that the enemy has wrecked, the turns that it will stay shut once it is taken."""
    turns_worked: dict[str, int] = field(default_factory=dict)
    """For each source that grows."""
    supply_from_sources: dict[str, int] = field(default_factory=dict)
    """What each country's working sources add to its supply level."""
    supply_changes: dict[str, int] = field(default_factory=dict)
    """What triggers have added to it."""
    mines_found: list[tuple[int, int]] = field(default_factory=list)
    """The side and the cell of each of the scenario's hidden minefields that is hidden no more."""
    traces: dict[str, list[int]] = field(default_factory=dict)
    """The cells of each truck's latest trace."""
    alert_points: dict[str, int] = field(default_factory=dict)
    """By country."""
    captors: dict[str, list[int]] = field(default_factory=dict)
    """The sides that have captured each objective."""
    turns_held: dict[str, list[int]] = field(default_factory=dict)
    """By objective."""
    objective_points: dict[str, list[int]] = field(default_factory=dict)
    """What each objective has earned so far."""
    kill_points: list[int] = field(default_factory=lambda: [0, 0])
    value_lost: list[int] = field(default_factory=lambda: [0, 0])
    """The value of the steps that each side has lost."""
    latest_rolls: list[list[int]] = field(default_factory=lambda: [[], []])
    """Each side's attack dice in its latest turn."""
    dice_tallies: list[DiceTally] = field(default_factory=lambda: [DiceTally(), DiceTally()])

    @property
    def is_bad_ground(self) -> bool:
        return self.mud or self.snow

    @property
    def ground(self) -> Ground:
        return ground_of(self.mud or self.snow, self.frost)
