"""The goals of the game on show, as the viewing seat knows them: how they stand, and where they lie."""

from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.model.victory import Goal, Line, MapEdge
from engine.model.victory_wording import may_read
from engine.play.game import Game
from engine.play.victory import lines
from engine.play.victory.exits import exit_cells
from engine.play.victory.reports import VictoryReport
from engine.play.views import Counter, View
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.seating import Seating

_LINE_NAMES = {"road": "Road", "rail": "Railway", "any_ground": "Supply line"}


class WayOut(NamedTuple):
    """Where a goal lets a side's units leave the map."""

    side: str
    name: str
    hexes: tuple[Hex, ...]
    edge: MapEdge | None
    is_open: bool


class KeptLine(NamedTuple):
    """A road or a supply line that a side must keep open."""

    side: str
    name: str
    hexes: tuple[Hex, ...]
    """The shortest way that is open or, while it is cut, the way that it would take."""
    is_open: bool


class GameGoals:
    """Worked out once for each moment and viewer, since tracing a line may search the whole map."""

    def __init__(self, history: GameHistory, seating: Seating) -> None:
        self._history = history
        self._seating = seating
        self._known_for: tuple[object, ...] = ()
        self._counters: list[Counter] = []
        self.report = VictoryReport()
        self.ways_out: list[WayOut] = []
        self.lines: list[KeptLine] = []

    def follow(self) -> None:
        game = self._history.shown
        view = self._seating.view
        seat = self._seating.viewing_seat
        known_for = (game, len(game.moves), seat) if game and view and game.scenario.goals else ()
        if known_for == self._known_for:
            return
        self._known_for = known_for
        self.report = VictoryReport()
        self.ways_out = []
        self.lines = []
        if known_for and game and view:
            self.report = game.victory(seat)
            self._counters = view.counters()
            if game.decision:
                self._find_marks(game, view)

    def _find_marks(self, game: Game, view: View) -> None:
        """Find the viewing side's ways out and lines or, for the umpire, both sides'."""
        own = self._seating.viewing_side
        for report in self.report.goals:
            goal = game.scenario.goals[report.id]
            if self._seating.viewing_seat is not None and (own is None or goal.side != own.id):
                continue
            way = self._way_out(game, goal, view.turn)
            if way and way not in self.ways_out:
                self.ways_out.append(way)
            if goal.aim.line and report.status not in ("met", "failed"):
                self.lines.append(self._kept_line(game, goal.side, goal.aim.line))

    def _owner(self, game: Game, side: str) -> str:
        """The words that tell the umpire whose a mark is."""
        return f" for {game.scenario.sides[side].title}" if self._seating.viewing_seat is None else ""

    def _way_out(self, game: Game, goal: Goal, turn: int) -> WayOut | None:
        """The way out that a goal opens, unless it opens none or it is too late."""
        terms = goal.aim.leaving
        if terms is None or (terms.by_turn and turn > terms.by_turn):
            return None
        is_open = max(turn, 1) >= terms.first_turn
        name = f"Way out{self._owner(game, goal.side)}"
        if not is_open:
            name += f", from turn {terms.first_turn}"
        if terms.by_turn:
            name += f", until turn {terms.by_turn}"
        hexes = tuple(game.board.grid.hex(cell) for cell in sorted(exit_cells(game.scenario, terms)))
        return WayOut(goal.side, name, hexes, terms.edge, is_open)

    def _kept_line(self, game: Game, side: str, line: Line) -> KeptLine:
        grid = game.board.grid
        enemy = game.scenario.enemy_of(side)
        friends = [grid.cell(counter.at) for counter in self._counters if counter.side == side]
        enemies = [grid.cell(counter.at) for counter in self._counters if counter.side == enemy]
        open_route = lines.shortest_way(game.board, line, friends, enemies)
        route = open_route or lines.shortest_way(game.scenario.board, line)
        hexes = tuple(map(grid.hex, route)) or tuple(at for at in (line.start, line.end) if at)
        name = f"{_LINE_NAMES[line.along]} to keep open{self._owner(game, side)}"
        return KeptLine(side, name if open_route else f"{name}: cut", hexes, bool(open_route))

    def places(self, id: str) -> list[Hex]:
        """The hexes that a goal is about, with those of any that it combines. A secret one has none for the enemy."""
        game = self._history.shown
        if game is None or not self._known_for:
            return []
        goals = game.scenario.goals
        reader = self._seating.reader
        if not may_read(goals[id], reader):
            return []
        combination = goals[id].aim.combination
        if combination:
            return list(dict.fromkeys(at for part in combination.goals for at in self.places(part)))
        return self._own_places(game, goals[id])

    def _own_places(self, game: Game, goal: Goal) -> list[Hex]:
        scenario = game.scenario
        aim = goal.aim
        if aim.hold:
            return [scenario.objectives[id].at for id in aim.hold.objectives]
        if aim.leaving:
            cells = sorted(exit_cells(scenario, aim.leaving))
            return [scenario.board.grid.hex(cells[len(cells) // 2])] if cells else []
        if aim.line:
            return [at for at in (aim.line.start, aim.line.end) if at]
        named = {unit.id for unit in scenario.units_in(aim.force, None)}
        # A player knows the formation only of his own units, and an enemy's name only if it has no alias.
        known = [counter for counter in self._counters if counter.formation or (aim.force.unit and not counter.alias)]
        return list(dict.fromkeys(counter.at for counter in known if counter.id in named))
