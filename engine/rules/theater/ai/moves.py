"""The ways in which a unit could spend the rest of its MPs."""

from typing import NamedTuple

from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.mechanics.pathfinding import Pathfinder
from engine.rules.theater.state.units import Division


class Move(NamedTuple):
    """Some hexes of travel, or of maneuver, or none."""

    end: int
    mps: int = 0
    path: tuple[int, ...] = ()
    is_plotted: bool = False


def travels(pathfinder: Pathfinder, division: Division, detour: int = 0) -> dict[int, Move]:
    """The travel to each cell that a unit can get to, as `Pathfinder.reach` finds it. The first stays where it is."""
    moves = {division.cell: Move(division.cell)}
    for cell, (mps, before) in pathfinder.reach(division.cell, division.mps, detour).items():
        if mps:
            moves[cell] = Move(cell, mps, (*moves[before].path, cell))
    return moves


def maneuvers(knowledge: TheaterKnowledge, pathfinder: Pathfinder, division: Division) -> dict[int, Move]:
    """Likewise by plotting. That costs the same everywhere, so it is often the only way out of contact."""
    rules = knowledge.settings.movement
    moves = {division.cell: Move(division.cell)}
    for _ in range(min(rules.longest_plot, division.mps // rules.maneuver)):
        for start in list(moves.values()):
            for cell in knowledge.terrain.beside(start.end):
                if cell not in moves and pathfinder.is_open(cell):
                    moves[cell] = Move(cell, start.mps + rules.maneuver, (*start.path, cell), is_plotted=True)
    return moves
