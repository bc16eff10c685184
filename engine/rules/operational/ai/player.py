"""The computer's next order: exits, ships and landings, then attacks, bridges and moves, and last of all chores."""

from engine.play.orders import Order
from engine.rules.operational.ai import goals, placing, sailing
from engine.rules.operational.ai.assessment import FAR, Assessment
from engine.rules.operational.ai.attacking import AttackPlanner
from engine.rules.operational.ai.chores import Chores
from engine.rules.operational.ai.marching import MovePlanner
from engine.rules.operational.ai.sectors import sector_around, sectors
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.schema.orders import EndTurn
from engine.rules.operational.view.view import OperationalView


def _attack(assessment: Assessment, skill: Skill) -> Order | None:
    # Marches are sped up only once no attack is left to make, so there is no need to look again.
    if any(regiment.extended for regiment in assessment.units):
        return None
    reach = max(skill.gather_range, FAR)
    aim = assessment.knowledge.aim()
    if aim is not None and (order := AttackPlanner(sector_around(assessment, aim, reach), skill).as_planned(aim)):
        return order
    for sector, cells in sectors(assessment, reach):
        attacks = AttackPlanner(sector, skill)
        if order := attacks.seize_objective(cells) or attacks.next_attack(cells):
            return order
    return None


def choose_order(view: OperationalView, skill: Skill) -> Order:
    """The next order of the seat whose view it is. These rules have only one kind of decision."""
    knowledge = view.knowledge
    # What is worked out for one plan does not hold for another. The assessment keeps its plan, and so its id, in use.
    chores = knowledge.remembered(f"chores {id(view.plan)}", lambda: Chores(Assessment(knowledge, view.plan)))
    assessment = chores.assessment
    if order := goals.exit_order(knowledge, assessment.missions.departures) or sailing.naval_order(assessment):
        return order
    # The turn's last march gives every unit the skip mark, which is how the computer knows that it has been made.
    if all(regiment.skipped for regiment in assessment.units):
        return chores.use_spare_action() or placing.place_asset(assessment) or EndTurn()
    return (
        _attack(assessment, skill)
        or chores.blow_bridge()
        or chores.speed_up_march()
        or MovePlanner(assessment, skill).march(assessment.units)
    )
