"""Stepping through a player's units and formations, and finding the selected one."""

from collections.abc import Sequence

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.problems import Problem
from engine.play.views import Counter
from studio.document.document import Document
from studio.render.geometry import hex_centres
from studio.workspaces.play.order_tool import OrderTool
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.seating import Seating

_VIEW_MARGIN = 130
"""Pixels kept clear around hexes that must all be seen, with room for a bar that is about to appear."""


def _starting_after(counters: list[Counter], unit: str | None) -> list[Counter]:
    """The counters in rotation, from the one after a unit's round to its own. Without it, they stay as they are."""
    for place, counter in enumerate(counters, start=1):
        if counter.id == unit:
            return counters[place:] + counters[:place]
    return counters


class UnitNavigator:
    """Moves the selection from unit to unit, and the camera with it."""

    def __init__(self, document: Document, seating: Seating, scene: Scene, order_tool: OrderTool) -> None:
        self._document = document
        self._seating = seating
        self._scene = scene
        self._order_tool = order_tool

    def _own_counters(self) -> list[Counter]:
        """The counters of the seat whose view is shown, or all for the umpire, in the order of battle."""
        view = self._seating.view
        if view is None:
            return []
        scenario = self._scene.scenario
        seat = self._seating.human_to_act or self._seating.viewing_seat
        known = {counter.id: counter for counter in view.counters() if counter.formation}
        formation_places = {
            formation.id: place
            for place, formation in enumerate(scenario.formations.values())
            if seat is None or formation.country in scenario.seats[seat].countries
        }
        own = [
            known[unit.id]
            for unit in scenario.units.values()
            if unit.id in known and unit.formation in formation_places
        ]
        return sorted(own, key=lambda counter: formation_places[counter.formation or ""])

    def go_to(self, counter: Counter) -> None:
        """Select a unit, and bring it into view if the map follows the action."""
        self._order_tool.select(counter.id)
        if "centring" in self._scene.switches:
            self._document.camera.reveal(counter.at)

    def _go_to_first_of(self, counters: list[Counter]) -> None:
        if counters:
            self.go_to(counters[0])
        else:
            self._document.said.emit("Every unit has finished for this turn.")

    def go_to_next_ready(self, after: str | None) -> None:
        """Go to the first unit that can still act, counting from after another or, for None, from the start."""
        counters = _starting_after(self._own_counters(), after)
        self._go_to_first_of([counter for counter in counters if not counter.spent])

    def step_in_formation(self, step: int) -> None:
        """Go to the next unit of the selected one's formation or, with a step of -1, to the previous."""
        selected = self._scene.selected_counter()
        if selected:
            members = [counter for counter in self._own_counters() if counter.formation == selected.formation]
            self._go_to_first_of(_starting_after(members[::step], selected.id))

    def go_to_next_formation(self) -> None:
        """Go to the first unit of the formation after the selected unit's."""
        first_units: dict[str | None, Counter] = {}
        for counter in self._own_counters():
            first_units.setdefault(counter.formation, counter)
        selected = self._scene.selected_counter()
        current = first_units.get(selected.formation) if selected else None
        self._go_to_first_of(_starting_after(list(first_units.values()), current.id if current else None))

    def select_whole_stack(self) -> None:
        selected = self._scene.selected_counter()
        if selected:
            stack = self._scene.stack_at(selected.at)
            self._order_tool.take_along(counter.id for counter in stack if counter.id != selected.id)

    def centre_on(self, at: Hex) -> None:
        camera = self._document.camera
        camera.look_at(*plane.centre(camera.grid, at))

    def show_hex(self, at: Hex) -> None:
        """Select a hex, and centre the map on it."""
        self._order_tool.select(None, at)
        self.centre_on(at)

    def show_all(self, hexes: Sequence[Hex]) -> None:
        """Centre the map on some hexes, zooming out if they would not all be seen."""
        camera = self._document.camera
        centres = hex_centres(camera.grid, hexes)
        corner = centres.min(axis=0)
        width, height = (centres.max(axis=0) - corner + plane.FLAT_TO_FLAT).tolist()
        room_across = max(camera.size.width() - _VIEW_MARGIN, _VIEW_MARGIN)
        room_down = max(camera.size.height() - _VIEW_MARGIN, _VIEW_MARGIN)
        camera.zoom_to(min(camera.zoom, room_across / width, room_down / height))
        x, y = ((corner + centres.max(axis=0)) / 2).tolist()
        camera.look_at(x, y)

    def centre_on_selection(self) -> None:
        selected = self._scene.selected_counter()
        at = selected.at if selected else self._order_tool.selected_hex
        if at:
            self.centre_on(at)

    def show_in_editor(self) -> None:
        """Show the selected unit in Deploy, or in Forces if it starts off the map, or the selected hex in Map."""
        unit = self._document.scenario.units.get(self._order_tool.unit or "")
        at = self._order_tool.selected_hex
        # The editor can already go to the place of a problem, so this is one with no words.
        if unit is None:
            place = Problem("warning", "", "", "painted", "", at)
        elif unit.at:
            place = Problem("warning", "", "", "deployment", unit.id, unit.at)
        else:
            place = Problem("warning", "", "", "units", unit.id, at)
        self._document.problem_requested.emit(place)
