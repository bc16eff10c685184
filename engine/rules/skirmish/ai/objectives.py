"""The objectives that the scenario's goals make worth fighting for."""

from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge


def plays_for_points(knowledge: SkirmishKnowledge) -> bool:
    """Whether points count, which they do only if a goal asks for a lead."""
    return any(goal.aim.lead for goal in knowledge.open_goals)


def contested_objectives(knowledge: SkirmishKnowledge) -> dict[int, str | None]:
    """By cell, the holder of each objective that an open goal names. A lead on points turns on them all."""
    if plays_for_points(knowledge):
        return knowledge.objective_holders()
    return knowledge.objective_holders(knowledge.named_objectives())
