"""The level `random`: its units drift towards the objectives, and attack what they touch at any odds."""

from engine.play.commander.plan import Assignment, Plan, Scheme
from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.operational.ai import goals, placing, sailing
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.chores import Chores
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.orders import Attack, EndTurn, Leg, March
from engine.rules.operational.state.units import Regiment

_ATTACKING = 0.7
"""The chance that it looks for one more attack."""
_CELLS_DRAWN = 3
"""A unit goes to the best of this many cells, drawn from all that it can reach."""


def _assessment(knowledge: OperationalKnowledge) -> Assessment:
    """It has no commander, so every unit simply makes for the nearest objective that the side lacks."""
    wanted = [objective.cell for objective in knowledge.objectives() if objective.holder != knowledge.side]
    assignments = []
    for unit in knowledge.friends():
        goal = min(wanted, key=lambda cell: knowledge.terrain.distance(cell, unit.cell), default=unit.cell)
        assignments.append(Assignment(unit.formation, (unit.id,), "attack", goal, goal, task="assault", place=goal))
    return Assessment(knowledge, Plan(knowledge.turn, Scheme("broad"), "", "", tuple(assignments)))


def _attack(assessment: Assessment, dice: Dice) -> Order | None:
    """An attack on any hex, by all of one country's units that are beside it, unless they are too weak to make it."""
    knowledge = assessment.knowledge
    in_contact = [unit for unit, gap in assessment.distance_to_enemy.items() if gap == 1 and unit.can_attack]
    if not in_contact or not dice.chance(_ATTACKING):
        return None
    country = dice.pick(in_contact).country
    by_target = knowledge.attackers(assessment.enemies, (), [unit for unit in in_contact if unit.country == country])
    target = dice.pick(list(by_target))
    units = list(by_target[target])
    wings = [
        (knowledge.flank(cell, target), [unit for unit in units if unit.cell == cell])
        for cell in dict.fromkeys(unit.cell for unit in units)
    ]
    _, support = knowledge.fire_support(country)
    if knowledge.odds_of(knowledge.defence_of(target), wings, (), support).column < 0:
        return None
    return Attack.model_validate(
        {"at": knowledge.grid.hex(target), "units": [unit.id for unit in units], "support": support}
    )


def _leg(assessment: Assessment, regiment: Regiment, dice: Dice) -> Leg:
    knowledge = assessment.knowledge
    in_reach = list(knowledge.reach(regiment).costs)
    goal = assessment.missions.of(regiment).place
    drawn = [goal] if goal in in_reach else [dice.pick(in_reach) for _ in range(_CELLS_DRAWN)]
    cell = min(drawn, key=lambda cell: knowledge.terrain.distance(cell, goal))
    return Leg(unit=regiment.id, to=knowledge.grid.hex(cell))


def random_order(knowledge: OperationalKnowledge, dice: Dice) -> Order:
    """The next order. It lands, leaves the map and does its chores as the other levels do."""
    chores = knowledge.remembered("random chores", lambda: Chores(_assessment(knowledge)))
    assessment = chores.assessment
    if order := goals.exit_order(knowledge, assessment.missions.departures) or sailing.naval_order(assessment):
        return order
    if not all(regiment.skipped for regiment in assessment.units):
        movers = [unit for unit in assessment.units if not unit.afloat and assessment.missions.may_move(unit)]
        return March(legs=tuple(_leg(assessment, unit, dice) for unit in movers), rest=True)
    return _attack(assessment, dice) or chores.use_spare_action() or placing.place_asset(assessment) or EndTurn()
