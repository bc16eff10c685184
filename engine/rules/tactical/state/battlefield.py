"""The ground, the rules, the weather and the smoke, as one side or the umpire knows them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

from engine.grid.hexes import Ints
from engine.grid.paths import CLOSED, Steps
from engine.model.board import Board
from engine.play.shelf import Shelf
from engine.rules.tactical.schema.equipment import LONGEST_DIRECT_RANGE, Mobility
from engine.rules.tactical.schema.settings import Environment, Radius, Settings
from engine.rules.tactical.state.sightlines import Sightlines
from engine.rules.tactical.state.terrain import HexEffects, Terrain
from engine.rules.tactical.state.units import TacticalUnit

_MOST_REMEMBERED = 50_000


class MapCache:
    """All that follows from a map and the rules alone. The map must not change afterwards."""

    def __init__(self, board: Board, settings: Settings, environment: Environment) -> None:
        radii = [max(radius.stationary, radius.moving) for _, radius in settings.seeing if isinstance(radius, Radius)]
        self.settings = settings
        self.terrain = Terrain(board, settings, environment)
        self.lines = Sightlines(self.terrain, max(LONGEST_DIRECT_RANGE, *radii))
        self.memo: dict[Any, Any] = {}
        """Other results that hold for any game on it, each under a key that starts with its function."""

    def remember(self, key: tuple[Any, ...], result: Any) -> Any:
        if len(self.memo) >= _MOST_REMEMBERED:
            self.memo.clear()
        self.memo[key] = result
        return result


_shelf = Shelf[MapCache]()


def shared_map_cache(board: Board, settings: Settings, environment: Environment) -> MapCache:
    rules = settings.model_dump_json(), environment.ground
    return _shelf.get(board, rules, partial(MapCache, board, settings, environment))


class Battlefield:
    def __init__(self, map_cache: MapCache, environment: Environment, smoke: set[int] | None = None) -> None:
        self.smoke = set() if smoke is None else smoke
        self.works: dict[int, frozenset[str]] = {}
        """The works of each hex where they are no longer as on the map."""
        self.set_weather(map_cache, environment)

    @classmethod
    def of(cls, board: Board, settings: Settings, environment: Environment) -> Self:
        return cls(MapCache(board, settings, environment), environment)

    def set_weather(self, map_cache: MapCache, environment: Environment) -> None:
        self.map_cache = map_cache
        self.environment = environment
        self.settings = map_cache.settings
        self.terrain, self.lines, self.grid = map_cache.terrain, map_cache.lines, map_cache.terrain.grid
        self.distance = map_cache.lines.distance
        self.bearing = map_cache.lines.bearing
        seeing = self.settings.seeing
        lighting = environment.lighting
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

    def footing(self, cell: int) -> HexEffects:
        return self.terrain.footing(cell, self.works[cell]) if cell in self.works else self.terrain.footing(cell)

    def steps(self, mobility: Mobility) -> Steps:
        mapped = self.terrain.network(mobility).steps
        return partial(self._altered_steps, mobility, mapped) if self.works else mapped

    def _altered_steps(self, mobility: Mobility, mapped: Steps, cell: int) -> Sequence[tuple[int, int]]:
        steps = mapped(cell)
        works = self.works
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

    def in_front(self, unit: TacticalUnit, cell: int) -> bool:
        """Exactly 90 degrees from the facing is still front."""
        return self.grid.alignment(unit.facing, *self.lines.between(unit.cell, cell)) >= 0

    @property
    def unaided_radius(self) -> int:
        """How far a halted unit sees with its own eyes."""
        return self._radii[0][0]

    def halted_radius(self, unit: TacticalUnit) -> int:
        return self._radii[unit.vision][0]

    def full_radius(self, unit: TacticalUnit) -> int:
        """How far a unit would see with all its crews whole. Vision aids matter only at night."""
        return self._radii[unit.vision][unit.moved]

    def view_radius(self, unit: TacticalUnit) -> int:
        radius = self._radii[unit.vision][unit.moved]
        return max(1, radius // 2) if unit.damage and unit.is_leaderless else radius

    def in_view(self, unit: TacticalUnit, at_aircraft: bool = False) -> Ints:
        smoke = () if "thermal" in unit.traits else self.smoke
        return self.lines.in_view(unit.cell, self.view_radius(unit), unit.flying, at_aircraft, smoke)

    def sighted_range(self, unit: TacticalUnit, cell: int, at_aircraft: bool = False) -> int:
        """The range to a hex that a unit can aim at, otherwise 0. Under simple spotting only obstructions matter."""
        smoke = () if "thermal" in unit.traits else self.smoke
        distance = self.lines.clear_range(unit.cell, cell, unit.flying, at_aircraft, smoke)
        return distance if distance and (self.settings.simple_spotting or distance <= self.view_radius(unit)) else 0
