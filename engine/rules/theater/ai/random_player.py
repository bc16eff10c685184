"""A player whose orders are legal, and otherwise left to chance."""

from engine.play.dice import Dice
from engine.play.kernel.leaving import Leave
from engine.play.orders import Order
from engine.rules.theater.ai.moves import travels
from engine.rules.theater.mechanics import postures
from engine.rules.theater.mechanics.knowledge import TheaterKnowledge
from engine.rules.theater.schema.orders import Course, Directive, EndTurn, Stance
from engine.rules.theater.schema.settings import DEPLOYMENTS
from engine.rules.theater.state.units import Division

_ACTS = 0.5
"""The chance that a unit does anything that it could."""


def _acting(knowledge: TheaterKnowledge, dice: Dice) -> list[Division]:
    """Those that act, of the units that their orders let move."""
    units = []
    for division in knowledge.commanded_units:
        orders = knowledge.designers_orders(division.formation)
        if not orders.is_held and orders.stance != "stay" and dice.chance(_ACTS):
            units.append(division)
    return units


def _travel(knowledge: TheaterKnowledge, dice: Dice) -> Directive:
    pathfinder = knowledge.pathfinder({sighting.cell for sighting in knowledge.limited_sightings})
    courses = []
    for division in _acting(knowledge, dice):
        if path := dice.pick(list(travels(pathfinder, division).values())).path:
            courses.append(Course(unit=division.id, path=tuple(map(knowledge.grid.hex, path))))
    return Directive(travels=tuple(courses), reason="It moves at random.")


def _attack(knowledge: TheaterKnowledge, dice: Dice) -> Directive:
    enemies = {sighting.cell for sighting in knowledge.limited_sightings}
    plots = []
    stances = []
    for division in _acting(knowledge, dice):
        deployments = postures.for_all(division, dice.pick(DEPLOYMENTS))
        if targets := [cell for cell in knowledge.terrain.beside(division.cell) if cell in enemies]:
            plots.append(Course(unit=division.id, path=(knowledge.grid.hex(dice.pick(targets)),)))
            deployments = postures.for_attack(division)
        if knowledge.settings.deployments:
            stances.append(Stance(unit=division.id, deployments=deployments))
    return Directive(plots=tuple(plots), stances=tuple(stances), reason="It attacks at random.")


def random_order(knowledge: TheaterKnowledge, dice: Dice) -> Order:
    """The next order of the deciding seat."""
    if knowledge.own_ways:
        for division in knowledge.commanded_units:
            if knowledge.may_leave(division) and dice.chance(_ACTS):
                return Leave(unit=division.id, reason="Its goals take it off the map.")
    directives = knowledge.orders_given.count(Directive.kind)
    if directives == 0:
        return _travel(knowledge, dice)
    return _attack(knowledge, dice) if directives == 1 else EndTurn()
