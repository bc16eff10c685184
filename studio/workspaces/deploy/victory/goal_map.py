"""The map beside a goal's editor. It shows the goal, and a click on it fills in the goal's blanks."""

from collections.abc import Callable

from PySide6.QtGui import QPainter

from engine.grid.hexes import Hex
from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.victory import Exit, Goal, Hold, Line, MapEdge
from studio.document.document import Document
from studio.render.patch import Box
from studio.render.regions import Regions
from studio.widgets.canvas import MapCanvas, Pointer
from studio.workspaces.deploy.victory.marks import GoalMarks
from studio.workspaces.shared.map_tool import MapTool

_UNIT_HINT = "a counter to name its unit, and again for its formation."
_EXIT_HINT = f"Click an edge or a zone to leave by, or {_UNIT_HINT}"
HINTS = {
    "hold": "Click an objective to add it, or to take it out.",
    "exit": _EXIT_HINT,
    "withdraw": _EXIT_HINT,
    "destroy": f"Click {_UNIT_HINT}",
    "preserve": f"Click {_UNIT_HINT}",
    "line": "Click the two ends. After that, a click moves the nearer one.",
}
"""What a click does, by the kind of goal."""


def _toggle_objective(scenario: Scenario, hold: Hold, at: Hex) -> Data:
    """Add the objective at a hex, or take it out. The next hex counts too, since the flag flies over it."""
    distances = {id: scenario.board.grid.distance(objective.at, at) for id, objective in scenario.objectives.items()}
    nearest = min(distances, key=distances.__getitem__, default=None)
    if nearest is None or distances[nearest] > 1:
        return {}
    ticked = set(hold.objectives) ^ {nearest}
    return {"objectives": [id for id in scenario.objectives if id in ticked]}


def _move_end(scenario: Scenario, line: Line, at: Hex) -> Data:
    """Put an end of a line at a hex: the first that is not yet chosen, or else the nearer."""
    if line.start is None:
        return {"start": list(at)}
    grid = scenario.board.grid
    if line.end and grid.distance(line.start, at) < grid.distance(line.end, at):
        return {"start": list(at)}
    return {"end": list(at)}


def _name_units(scenario: Scenario, goal: Goal, at: Hex) -> Data:
    """Click by click: each unit of a stack, then the formations above the top one, and then the whole force."""
    side = scenario.enemy_of(goal.side) if goal.aim.destroy else goal.side
    stack = [unit for unit in reversed(scenario.stacks().get(at, [])) if scenario.side_of(unit) == side]
    if not stack:
        return {}
    forces: list[Data] = [{"formation": None, "unit": unit.id} for unit in stack]
    forces += [{"formation": above.id, "unit": None} for above in scenario.chain_of_command(stack[0].formation)]
    forces.append({"formation": None, "unit": None})
    named = {"formation": goal.aim.force.formation, "unit": goal.aim.force.unit}
    return forces[(forces.index(named) + 1) % len(forces)] if named in forces else forces[0]


def _choose_exit(scenario: Scenario, exit: Exit, at: Hex) -> Data:
    """Choose a hex's edge as the way out, or else its zone. A second click on an edge narrows it to the zone."""
    grid = scenario.board.grid
    is_on_edge: dict[MapEdge, bool] = {
        "west": at.col == 0,
        "east": at.col == grid.columns - 1,
        "north": at.row == 0,
        "south": at.row == grid.rows - 1,
    }
    edge = next((edge for edge, is_on_it in is_on_edge.items() if is_on_it), None)
    zone = next((id for id, zone in scenario.board.zones.items() if at in zone.hexes), None)
    if edge and (exit.edge != edge or exit.zone):
        return {"edge": edge, "zone": None}
    return {"edge": edge, "zone": zone} if zone else {}


def terms_clicked(scenario: Scenario, goal: Goal, at: Hex) -> Data:
    """The terms of a goal that a click on a hex changes."""
    aim = goal.aim
    if aim.hold:
        return _toggle_objective(scenario, aim.hold, at)
    if aim.line:
        return _move_end(scenario, aim.line, at)
    if aim.leaving:
        return _name_units(scenario, goal, at) or _choose_exit(scenario, aim.leaving, at)
    return _name_units(scenario, goal, at) if aim.destroy or aim.preserve else {}


class _ClickTool(MapTool):
    def __init__(self, document: Document, clicked: Callable[[Hex], None]) -> None:
        super().__init__(document)
        self._clicked = clicked

    def press(self, pointer: Pointer) -> None:
        if pointer.on_map:
            self._clicked(pointer.at)

    def caption(self, pointer: Pointer) -> str:
        scenario = self.document.scenario
        names = [objective.title for objective in scenario.objectives.values() if objective.at == pointer.at]
        names += [scenario.units[counter.id].title for counter in self.document.pieces.stacks.get(pointer.at, [])]
        return "\n".join(names)


class GoalMap(MapCanvas):
    """Shows one goal. It shares the document's camera, since the terrain is drawn at one zoom at a time."""

    def __init__(self, document: Document, clicked: Callable[[Hex], None]) -> None:
        super().__init__(document.terrain_cache, document.camera)
        self._document = document
        self._regions = Regions()
        self._marks = GoalMarks(document.scenario)
        self.tool = _ClickTool(document, clicked)
        self.overlays.append(self._paint_goal)

    def show_goal(self, goal: Goal) -> None:
        self._marks = GoalMarks(self._document.scenario, [goal])
        self.update()

    def _paint_goal(self, painter: QPainter, view: Box) -> None:
        document = self._document
        zoom = self.camera.zoom
        self._regions.paint_zones(painter, view, document.scenario, zoom)
        self._marks.paint(painter, view)
        document.pieces.paint_counters(painter, view, zoom, self._marks.unit_ids)
        self._marks.paint_rings(painter, zoom)
        document.pieces.paint_flags(painter, view, zoom)
