"""What the commander is told of an operational game."""

import numpy as np

from engine.play.commander.doctrine import Doctrine
from engine.play.commander.ground import window_around
from engine.play.commander.picture import Holder, KeyPoint, KnownUnit, Picture, Role
from engine.play.kernel.ownership import NOBODY
from engine.rules.operational.ai import goals
from engine.rules.operational.ai.threats import GUESSED_KIND
from engine.rules.operational.mechanics.advisor import GUESSED_STRENGTH
from engine.rules.operational.mechanics.knowledge import KnownEnemy, KnownObjective, OperationalKnowledge
from engine.rules.operational.schema.definitions import Definition
from engine.rules.operational.state.units import Regiment

_ROLES: dict[str, Role] = {"combat": "line", "artillery": "guns", "ship": "guns"}
_PACE = 0.75
"""The share of its OPs that a unit is expected to spend on getting nearer. The rest go on penalties."""
_STRENGTH_PER_SHIFT = 3
"""The attack strength that one shift of artillery is as good as."""
_HIDDEN_FORCE = 0.8
"""How strong a hidden enemy is taken to be, beside the seat's own force."""


def _pace(kind: Definition) -> float:
    """The half OPs that a type of unit can march, turn after turn."""
    return 2 * _PACE * (kind.basic + min(kind.capacity, kind.resupply))


def _attack(kind: Definition, strength: int) -> int:
    return strength + (_STRENGTH_PER_SHIFT * kind.guns.attack if kind.guns else 0)


def _cell_ashore(knowledge: OperationalKnowledge, regiment: Regiment) -> int:
    """Where a unit is or, if it is afloat, the nearest beach of its side's sea lanes."""
    terrain = knowledge.terrain
    if not regiment.afloat:
        return regiment.cell
    beaches = np.flatnonzero(terrain.beach & knowledge.sea_lanes[knowledge.side]).tolist()
    return min(beaches, key=lambda cell: terrain.distance(cell, regiment.cell), default=regiment.cell)


def _friend(knowledge: OperationalKnowledge, regiment: Regiment, exit: int | None = None) -> KnownUnit:
    kind = regiment.kind
    return KnownUnit(
        id=regiment.id,
        cell=_cell_ashore(knowledge, regiment),
        attack=_attack(kind, kind.attack[regiment.steps - 1] if kind.role == "combat" else 0),
        defence=regiment.defence,
        value=regiment.value,
        pace=_pace(kind),
        kind=kind.movement,
        formation=regiment.formation,
        role=_ROLES.get(kind.role, "service"),
        exit=exit,
    )


def _enemy(enemy: KnownEnemy) -> KnownUnit:
    if enemy.details is None:
        return KnownUnit(
            enemy.id, enemy.cell, GUESSED_STRENGTH, GUESSED_STRENGTH, GUESSED_KIND.points, _pace(GUESSED_KIND)
        )
    kind, steps, attack, defence, _ = enemy.details
    value = kind.points * steps / len(kind.defence)
    role = _ROLES.get(kind.role, "service")
    return KnownUnit(enemy.id, enemy.cell, _attack(kind, attack), defence, value, _pace(kind), role=role)


def _key_point(knowledge: OperationalKnowledge, objective: KnownObjective) -> KeyPoint:
    id, cell, holder, _ = objective
    turns = range(knowledge.turn, max(knowledge.last_turn, knowledge.turn) + 1)
    holding = sum(knowledge.points_for_holding(id, side, turn) for side in (0, 1) for turn in turns)
    capture = sum(knowledge.points_for_capture(id, side) for side in (0, 1) if side != holder)
    held_by: Holder = "nobody" if holder == NOBODY else "own" if holder == knowledge.side else "enemy"
    return KeyPoint(cell, knowledge.objective_title(id), holding + capture, held_by, id)


def _enemy_ground(knowledge: OperationalKnowledge) -> list[int]:
    """The cells that the enemy owns, in the part of the map that the commander reads."""
    cells = knowledge.terrain.survey.ground(window_around(knowledge.grid, knowledge.landmarks())).cells
    owned: list[int] = cells[knowledge.owners[cells] == 1 - knowledge.side].tolist()
    return owned


def picture(knowledge: OperationalKnowledge, doctrine: Doctrine) -> Picture:
    """The game as the deciding seat knows it."""
    countries = knowledge.commanded_countries()
    commanded = [regiment for regiment in knowledge.friends() if regiment.country in countries]
    exits = {regiment: departure.cell for regiment, departure in goals.departures(knowledge, commanded).items()}
    units = [_friend(knowledge, regiment, exits.get(regiment)) for regiment in commanded]
    enemies = [_enemy(enemy) for enemy in knowledge.enemies() if knowledge.terrain.land[enemy.cell]]
    seen = sum(unit.value for unit in enemies) / max(sum(unit.value for unit in units), 1)
    return Picture(
        knowledge,
        knowledge.terrain.survey,
        doctrine,
        units,
        enemies,
        points=[_key_point(knowledge, objective) for objective in knowledge.objectives()],
        # Unless goals decide the game, a smaller lead than this is only a draw, with which he should not be content.
        lead=knowledge.projected_lead - (0 if knowledge.goals else knowledge.settings.victory.marginal),
        unseen=max(_HIDDEN_FORCE - seen, 0) if knowledge.is_enemy_hidden else 0,
        allies=[_friend(knowledge, unit) for unit in knowledge.friends() if unit.country not in countries],
        enemy_ground=_enemy_ground(knowledge),
    )
