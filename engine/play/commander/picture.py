"""What a ruleset tells the commander of a game. It must hold only what the seat knows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from engine.play.commander.areas import Areas, areas_of
from engine.play.commander.doctrine import Doctrine
from engine.play.commander.ground import Ground, MapSurvey, window_around
from engine.play.kernel.knowledge import SeatKnowledge

Role = Literal["line", "guns", "service"]
"""Only `line` units take and hold ground. Headquarters and trucks are `service`."""

Holder = Literal["own", "enemy", "nobody"]

_ON_THE_OBJECTIVES = 5
"""A side that starts within this many hexes of the key points cannot tell from them where the enemy is."""


class KnownUnit(NamedTuple):
    """A unit, in coarse figures. `attack` and `defence` are on any scale that all units share."""

    id: str
    cell: int
    attack: float
    defence: float
    value: float
    """What losing it would cost, on the scale of the key points' worth."""
    pace: float
    """What its steps may cost in a turn."""
    kind: Hashable = None
    """How it moves, as the survey knows it. None is the usual kind."""
    formation: str = ""
    role: Role = "line"
    exit: int | None = None
    """The cell by which it should now leave the map, if it should."""


class KeyPoint(NamedTuple):
    """A place that is fought for."""

    cell: int
    name: str
    worth: float
    """By how much the side's lead would differ between holding it and leaving it to the enemy."""
    holder: Holder
    objective: str = ""
    """Its id, if it is one of the scenario's objectives."""


@dataclass(frozen=True)
class Picture:
    """One seat's picture of the game, at the start of its turn."""

    knowledge: SeatKnowledge[Any, Any]
    survey: MapSurvey
    doctrine: Doctrine
    units: Sequence[KnownUnit]
    """Those that the seat commands."""
    enemies: Sequence[KnownUnit]
    """Those in sight, and those that are remembered."""
    points: Sequence[KeyPoint]
    lead: float = 0
    """By how much the side would be ahead at the end, if nothing changed."""
    unseen: float = 0
    """How much more of the enemy there is thought to be, as a share of the strength of `units`."""
    allies: Sequence[KnownUnit] = ()
    """The side's units that other seats command."""
    enemy_ground: Sequence[int] = ()
    """Cells from which the enemy could come, beside those where he is known to be. A front keeps outside them."""

    @cached_property
    def turn(self) -> int:
        """The turn that is planned for, which is the first while the players set up."""
        return max(self.knowledge.turn, 1)

    @cached_property
    def last_turn(self) -> int:
        """The last turn that is reckoned with. In overtime, that is this one."""
        last_turn = self.knowledge.last_turn
        return max(last_turn, self.turn) if last_turn else self.turn + self.doctrine.horizon

    @cached_property
    def ground(self) -> Ground:
        return self.survey.ground(window_around(self.survey.grid, self.knowledge.landmarks()))

    @cached_property
    def areas(self) -> Areas:
        return areas_of(self.ground)

    @cached_property
    def home(self) -> int:
        """The cell in the middle of where the side started."""
        starts = self.knowledge.start_cells or [unit.cell for unit in self.units] or [0]
        return self.areas.middle_of(self.ground.cell_near(self.ground.middle(starts)))

    @cached_property
    def enemy_home(self) -> int:
        """Where the enemy is taken to have started: as far beyond the key points as the side did before them."""
        ground = self.ground
        pivot = ground.middle([point.cell for point in self.points] or [self.home])
        if ground.distance(self.home, ground.cell_near(pivot)) < _ON_THE_OBJECTIVES:
            pivot = ground.middle([int(ground.cells[0]), int(ground.cells[-1])])
        east, south = ground.point(self.home)
        return self.areas.middle_of(ground.cell_near((2 * pivot[0] - east, 2 * pivot[1] - south)))

    def with_whole_formations(self) -> "Picture":
        """This picture, for plans that split as few formations as they can."""
        doctrine = replace(self.doctrine, group_size=len(self.units))
        formations = {unit.formation for unit in self.units if unit.role == "line"}
        if len(formations) * doctrine.most_guards < 1:
            # Even one formation is more than an attack can spare as a guard.
            doctrine = replace(doctrine, most_guards=0)
        return replace(self, doctrine=doctrine)

    def turns(self, kind: Hashable, pace: float, start: int, goal: int) -> float:
        """How long a unit needs from one cell to another. With no way, that is longer than any game."""
        ground = self.ground
        costs = ground.costs_to(self.survey.usual_kind if kind is None else kind, goal)
        return costs.item(ground.place(start)) / (pace if pace > 1 else 1)
