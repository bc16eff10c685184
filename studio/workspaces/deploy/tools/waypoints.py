"""The tool that gives formations their waypoints."""

from engine.edit.edits import put
from engine.grid.hexes import Hex
from engine.model.records import Formation
from engine.model.schema import STAY
from studio.widgets.canvas import Pointer
from studio.workspaces.deploy.tools.base import DeployTool


def _with_waypoint(formation: Formation, at: Hex, default_stance: str) -> Formation:
    """A formation with one more waypoint. If it had no orders, or was to stay, it is given the default stance."""
    orders = formation.orders
    if orders.waypoints and orders.waypoints[-1] == at:
        return formation
    stance = default_stance if orders.stance in (None, STAY) else orders.stance
    return formation.but(orders=orders.but(stance=stance, waypoints=(*orders.waypoints, at)))


def _without_waypoint(formation: Formation, at: Hex) -> Formation:
    """A formation without its waypoints in a hex or, if it has none there, without its last."""
    waypoints = formation.orders.waypoints
    kept = tuple(waypoint for waypoint in waypoints if waypoint != at) if at in waypoints else waypoints[:-1]
    return formation.but(orders=formation.orders.but(waypoints=kept))


class WaypointTool(DeployTool):
    """Adds and removes waypoints for all the selected formations at once."""

    hint = "Click to add a waypoint for the selected formations  ·  right click removes one, or else the last"

    def press(self, pointer: Pointer) -> None:
        formations = self.selection.formations
        if not formations:
            self.document.said.emit("Select a formation first.")
        elif pointer.on_map:
            first_stance = next(iter(self.document.ruleset.schema.stances))
            changed = [_with_waypoint(formation, pointer.at, first_stance) for formation in formations]
            self.document.do("Add a waypoint", put("formations", *changed))

    def right_click(self, pointer: Pointer) -> None:
        changed = [_without_waypoint(formation, pointer.at) for formation in self.selection.formations]
        self.document.do("Remove a waypoint", put("formations", *changed))
