"""The ground, the rules, the weather and the smoke, as one side or the umpire knows them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self, TypeVar

from engine.grid.hexes import Ints
from engine.grid.paths import CLOSED, Steps
from engine.model.board import Board
from engine.play.shelf import Shelf
from engine.rules.tactical.schema.equipment import LONGEST_DIRECT_RANGE, Mobility
from engine.rules.tactical.schema.settings import Environment, Radius, Seeing, Settings
from engine.rules.tactical.state.ruler import ruler_for
from engine.rules.tactical.state.sectors import CellSet
from engine.rules.tactical.state.sightlines import Sightlines
from engine.rules.tactical.state.terrain import HexEffects, Terrain
from engine.rules.tactical.state.units import THERMAL, UNAIDED, TacticalUnit

T = TypeVar("T")

_MOST_REMEMBERED = 50_000


class MapCache:
    """All that follows from a map and the rules alone. The map must not change afterwards."""

    def __init__(self, board: Board, settings: Settings, environment: Environment) -> None:
        radii = [max(radius.stationary, radius.moving) for _, radius in settings.seeing if isinstance(radius, Radius)]
        self.settings = settings
        self.terrain = Terrain(board, settings, environment)
        self.ruler = ruler_for(board.grid, max(LONGEST_DIRECT_RANGE, *radii))
        self.lines = Sightlines(self.terrain, self.ruler)
        self.memo: dict[Any, Any] = {}
        """Other results that hold for any game on it, each under a key that starts with its function."""

    def remember(self, key: Any, result: T) -> T:
        """Keep a result in `memo`, and return it."""
        if len(self.memo) >= _MOST_REMEMBERED:
            self.memo.clear()
        self.memo[key] = result
        return result


_shelf = Shelf[MapCache]()


def shared_map_cache(board: Board, settings: Settings, environment: Environment) -> MapCache:
    """The cache that all games on the same ground share."""
    rules = settings.model_dump_json(), environment.ground
    return _shelf.get(board, rules, partial(MapCache, board, settings, environment))


def _radii_by_vision(seeing: Seeing, environment: Environment) -> list[Radius]:
    """How far units see in clear weather, for each kind of vision. Aids matter only at night."""
    if environment.lighting == "night":
        return [seeing.night, seeing.night_vision, seeing.thermal]
    return [getattr(seeing, environment.lighting)] * 3


class Battlefield:
    """A map cache, with what a game has changed. The sides' battlefields share the umpire's `smoke`."""

    def __init__(self, map_cache: MapCache, environment: Environment, smoke: CellSet | None = None) -> None:
        self.smoke = smoke or CellSet(map_cache.terrain.grid)
        self.works: dict[int, frozenset[str]] = {}
        """The works of each hex where they have changed in play. Change it only by `set_works`."""
        self.cleared: set[int] = set()
        """Those of the hexes that have lost some of the map's works."""
        self._beside_works: set[int] = set()
        """The cells from which a step leads into a hex whose works have changed."""
        self.has_new_mines = False
        """Whether there have been mines in any hex where the map has none."""
        self.set_weather(map_cache, environment)

    @classmethod
    def of(cls, board: Board, settings: Settings, environment: Environment) -> Self:
        """A battlefield with a cache of its own, for a map that may yet be edited."""
        return cls(MapCache(board, settings, environment), environment)

    def set_weather(self, map_cache: MapCache, environment: Environment) -> None:
        """Change the weather. It comes with its cache, since the state of the ground decides what steps cost."""
        self.map_cache = map_cache
        self.environment = environment
        self.settings = map_cache.settings
        self.terrain = map_cache.terrain
        self.lines = map_cache.lines
        self.grid = map_cache.terrain.grid
        self.horizon = map_cache.ruler.horizon
        self.distance = map_cache.ruler.distance
        self.bearing = map_cache.ruler.bearing
        self.in_front = map_cache.ruler.in_front
        seeing = self.settings.seeing
        hexes_lost = {"none": 0, "light": seeing.light_precipitation, "heavy": seeing.heavy_precipitation}
        lost = hexes_lost[environment.precipitation]
        radii = _radii_by_vision(seeing, environment)
        self._halted_radii = [max(1, radius.stationary - lost) for radius in radii]
        self._moving_radii = [max(1, radius.moving - lost) for radius in radii]
        self.radii = tuple(self._halted_radii)
        """How far a halted unit sees, with each kind of vision."""
        self.unaided_radius = self._halted_radii[UNAIDED]
        """How far a halted unit sees with its own eyes."""

    def set_works(self, cell: int, works: frozenset[str]) -> None:
        """Say what works a hex now has."""
        self.works[cell] = works
        self._beside_works.update(self.terrain.beside(cell))
        on_the_map = self.terrain.hex_effects(cell).works
        if "mines" in works - on_the_map:
            self.has_new_mines = True
        if works >= on_the_map:
            self.cleared.discard(cell)
        else:
            self.cleared.add(cell)

    @property
    def saved_works(self) -> Mapping[int, frozenset[str]]:
        """`works`, as an attribute that can be loaded into a fresh battlefield."""
        return self.works

    @saved_works.setter
    def saved_works(self, changes: Mapping[int, frozenset[str]]) -> None:
        for cell, works in changes.items():
            self.set_works(cell, works)

    def hex_effects(self, cell: int) -> HexEffects:
        if cell in self.works:
            return self.terrain.hex_effects(cell, self.works[cell])
        return self.terrain.hex_effects(cell)

    def steps(self, mobility: Mobility) -> Steps:
        """The function that gives the steps from any cell."""
        on_bare_map = self.terrain.network(mobility).steps
        return partial(self._altered_steps, mobility, on_bare_map) if self.works else on_bare_map

    def _altered_steps(self, mobility: Mobility, on_bare_map: Steps, cell: int) -> Sequence[tuple[int, int]]:
        if cell not in self._beside_works:
            return on_bare_map(cell)
        steps = []
        for onward, cost in on_bare_map(cell):
            if onward in self.works:
                cost = self.terrain.entry_costs(mobility, onward, self.works[onward])[cell]
            if cost != CLOSED:
                steps.append((onward, cost))
        return steps

    def step_cost(self, mobility: Mobility, start: int, end: int) -> int | None:
        """The cost of one step, or None if it cannot be taken."""
        for onward, cost in self.steps(mobility)(start):
            if onward == end:
                return cost
        return None

    def halted_radius(self, unit: TacticalUnit) -> int:
        """How far a unit would see if it had not moved."""
        return self._halted_radii[unit.vision]

    def full_radius(self, unit: TacticalUnit) -> int:
        """How far a unit would see with all its crews whole."""
        return self._moving_radii[unit.vision] if unit.moved else self._halted_radii[unit.vision]

    def view_radius(self, unit: TacticalUnit) -> int:
        """How far a unit sees, which is half as far if it has lost every commander."""
        # This repeats `full_radius` to save a call, since it is asked at every step and every shot.
        radius = self._moving_radii[unit.vision] if unit.moved else self._halted_radii[unit.vision]
        if unit.damage and unit.is_leaderless:
            return max(1, radius // 2)
        return radius

    def in_view(self, unit: TacticalUnit, at_aircraft: bool = False) -> Ints:
        """The cells that a unit sees or, with `at_aircraft`, those over which it would see a helicopter."""
        radius = self.view_radius(unit)
        smoke = () if unit.vision == THERMAL else self.smoke.around(unit.cell, radius)
        return self.lines.in_view(unit.cell, radius, unit.flying, at_aircraft, smoke)

    def sighted_range(self, unit: TacticalUnit, cell: int, at_aircraft: bool = False) -> int:
        """The range to a hex that a unit can aim at, otherwise 0. Under simple spotting only obstructions matter."""
        # Most lines are blocked by the ground, so the smoke is looked at last.
        distance = self.lines.clear_range(unit.cell, cell, unit.flying, at_aircraft)
        if not distance or (distance > self.view_radius(unit) and not self.settings.simple_spotting):
            return 0
        if distance > 1 and self.smoke.cells and unit.vision != THERMAL:
            smoke = self.smoke.around(unit.cell, distance)
            if self.lines.is_smoked(unit.cell, cell, unit.flying, at_aircraft, smoke):
                return 0
        return distance
