"""The ground, the rules, the weather and the smoke, as one side or the umpire knows them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

from engine.grid.hexes import Ints
from engine.grid.paths import CLOSED, Steps
from engine.model.board import Board
from engine.play.shelf import Shelf
from engine.rules.tactical.equipment import LONGEST_DIRECT_RANGE, Mobility
from engine.rules.tactical.settings import Environment, Radius, Settings
from engine.rules.tactical.sightlines import Sightlines
from engine.rules.tactical.terrain import Footing, Terrain
from engine.rules.tactical.troops import Troop

_MOST_REMEMBERED = 50_000


class Groundwork:
    """All that follows from a map and the rules alone. The map must not change afterwards."""

    def __init__(self, board: Board, settings: Settings, environment: Environment) -> None:
        radii = [max(radius.stationary, radius.moving) for _, radius in settings.seeing if isinstance(radius, Radius)]
        self.settings, self.terrain = settings, Terrain(board, settings, environment)
        self.lines = Sightlines(self.terrain, max(LONGEST_DIRECT_RANGE, *radii))
        self.memo: dict[Any, Any] = {}
        """Other results that hold for any game on it, each under a key that starts with its function."""

    def remember(self, key: tuple[Any, ...], result: Any) -> Any:
        if len(self.memo) >= _MOST_REMEMBERED:
            self.memo.clear()
        self.memo[key] = result
        return result


_shelf = Shelf[Groundwork]()


def shared_groundwork(board: Board, settings: Settings, environment: Environment) -> Groundwork:
    rules = settings.model_dump_json(), environment.ground
    return _shelf.get(board, rules, partial(Groundwork, board, settings, environment))


class Battlefield:
    def __init__(self, groundwork: Groundwork, environment: Environment, smoke: set[int] | None = None) -> None:
        self.smoke = set() if smoke is None else smoke
        self.works: dict[int, frozenset[str]] = {}
        """The works of each hex where they are no longer as on the map."""
        self.set_weather(groundwork, environment)

    @classmethod
    def of(cls, board: Board, settings: Settings, environment: Environment) -> Self:
        return cls(Groundwork(board, settings, environment), environment)

    def set_weather(self, groundwork: Groundwork, environment: Environment) -> None:
        self.groundwork, self.environment, self.settings = groundwork, environment, groundwork.settings
        self.terrain, self.lines, self.grid = groundwork.terrain, groundwork.lines, groundwork.terrain.grid
        self.distance, self.bearing = groundwork.lines.distance, groundwork.lines.bearing
        seeing, lighting = self.settings.seeing, environment.lighting
        lost = {"none": 0, "light": seeing.light_precipitation, "heavy": seeing.heavy_precipitation}
        aids = (
            [seeing.night, seeing.night_vision, seeing.thermal]
            if lighting == "night"
            else [getattr(seeing, lighting)] * 3
        )
        self._radii = [
            [max(1, radius - lost[environment.precipitation]) for radius in (aid.stationary, aid.moving)]
            for aid in aids
        ]

    def footing(self, cell: int) -> Footing:
        return self.terrain.footing(cell, self.works[cell]) if cell in self.works else self.terrain.footing(cell)

    def steps(self, mobility: Mobility) -> Steps:
        mapped = self.terrain.network(mobility).steps
        return partial(self._altered_steps, mobility, mapped) if self.works else mapped

    def _altered_steps(self, mobility: Mobility, mapped: Steps, cell: int) -> Sequence[tuple[int, int]]:
        steps, works = mapped(cell), self.works
        if works.keys().isdisjoint(self.terrain.beside(cell)):
            return steps
        costs = (
            (onward, self.terrain.entry_costs(mobility, onward, works[onward])[cell] if onward in works else cost)
            for onward, cost in steps
        )
        return [step for step in costs if step[1] != CLOSED]

    def step_cost(self, mobility: Mobility, start: int, end: int) -> int | None:
        """None if the step cannot be taken."""
        for onward, cost in self.terrain.network(mobility).steps(start):
            if onward == end:
                return (
                    self.terrain.entry_costs(mobility, end, self.works[end])[start] or None
                    if end in self.works
                    else cost
                )
        return None

    def in_front(self, troop: Troop, cell: int) -> bool:
        """Exactly 90 degrees from the facing is still front."""
        return self.grid.alignment(troop.facing, *self.lines.between(troop.cell, cell)) >= 0

    @property
    def unaided_radius(self) -> int:
        """How far a halted unit sees with its own eyes."""
        return self._radii[0][0]

    def halted_radius(self, troop: Troop) -> int:
        return self._radii[troop.vision][0]

    def full_radius(self, troop: Troop) -> int:
        """How far a unit would see with all its crews whole. Vision aids matter only at night."""
        return self._radii[troop.vision][troop.moved]

    def view_radius(self, troop: Troop) -> int:
        radius = self._radii[troop.vision][troop.moved]
        return max(1, radius // 2) if troop.damage and troop.is_leaderless else radius

    def in_view(self, troop: Troop, at_aircraft: bool = False) -> Ints:
        smoke = () if "thermal" in troop.traits else self.smoke
        return self.lines.in_view(troop.cell, self.view_radius(troop), troop.flying, at_aircraft, smoke)

    def sighted_range(self, troop: Troop, cell: int, at_aircraft: bool = False) -> int:
        """The range to a hex that a unit can aim at, otherwise 0. Under simple spotting only obstructions matter."""
        smoke = () if "thermal" in troop.traits else self.smoke
        distance = self.lines.clear_range(troop.cell, cell, troop.flying, at_aircraft, smoke)
        return distance if distance and (self.settings.simple_spotting or distance <= self.view_radius(troop)) else 0
