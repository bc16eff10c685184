"""The limits that an edit may not pass, since the scenario could then be saved but not opened again."""

from engine.edit.edits import WHOLE_BOARD, Change
from engine.model.limits import (
    FILE_BYTES,
    JSON_PARTS,
    MEGABYTE,
    BadInput,
    check_formation_depth,
    check_terrain_type_count,
)
from engine.model.scenario import Scenario
from engine.model.sizes import ScenarioSize
from engine.model.terrain import LAYERS

_SPARE_PERCENT = 5
"""Of each limit on a file, what is left for the settings, and for a game of the scenario."""
_FIXED_IN_SIZE = frozenset([*LAYERS, "painted"])
"""The parts whose room in a file no edit to them can raise."""


class LimitChecker:
    """Checks one scenario after each of its edits."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._size = ScenarioSize(scenario)

    def check(self, change: Change) -> None:
        """Raise `BadInput` if the change has taken the scenario past a limit."""
        scenario = self._scenario
        if change.parts <= _FIXED_IN_SIZE:
            return
        if change.touches("terrain_types", WHOLE_BOARD):
            check_terrain_type_count(len(scenario.board.terrain_types))
        if change.touches("formations"):
            for id in scenario.formations:
                check_formation_depth(len(scenario.chain_of_command(id)))
        size = self._size.measure()
        usable = 1 - _SPARE_PERCENT / 100
        if size.parts > usable * JSON_PARTS:
            raise BadInput(
                f"That would make the scenario too large to open again. A file holds at most {JSON_PARTS:,} objects"
                " and lists, and each hex of a zone is one."
            )
        if size.bytes > usable * FILE_BYTES:
            megabytes = FILE_BYTES // MEGABYTE
            raise BadInput(
                f"That would make the scenario too large to open again. A file may be at most {megabytes} MB."
            )
