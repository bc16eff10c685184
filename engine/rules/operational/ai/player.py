"""The computer's next order: exits, ships and landings, then attacks, then everybody else's moves, then chores."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.operational.ai import goals, placing, sailing
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.attacking import AttackPlanner
from engine.rules.operational.ai.chores import Chores
from engine.rules.operational.ai.marching import MovePlanner
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.schema.orders import EndTurn
from engine.rules.operational.view.view import OperationalView


def choose_order(view: OperationalView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    """The next order of the seat whose view it is. These rules have only one kind of decision."""
    knowledge = view.knowledge
    assessment = knowledge.remembered("assessment", lambda: Assessment(knowledge))
    chores = knowledge.remembered("chores", lambda: Chores(assessment))
    if order := goals.exit_order(knowledge, assessment.departures) or sailing.naval_order(assessment):
        return order
    # The turn's last march gives every unit the skip mark, which is how the computer knows that it has been made.
    if all(regiment.skipped for regiment in assessment.units):
        return chores.use_spare_action() or placing.place_asset(assessment) or EndTurn()
    attacks = AttackPlanner(assessment, skill, dice)
    return (
        attacks.as_planned()
        or chores.speed_up_march()
        or attacks.next_attack()
        or MovePlanner(assessment, skill, dice).march()
    )
