"""What every level does alike."""

from engine.play.commander.plan import Plan
from engine.play.kernel.leaving import Leave
from engine.play.orders import Decision, Order
from engine.rules.skirmish.ai.exits import leavers
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.orders import Capture, Consent, Move, Ready, RequestMoves


def _fill_headquarters(knowledge: SkirmishKnowledge) -> Move | None:
    cell = knowledge.deserted_headquarters()
    if cell is None:
        return None
    at = knowledge.grid.hex(cell)
    # The rules let it be left only while some unit could get there.
    vehicle = next(vehicle for vehicle in knowledge.commanded_units if knowledge.can_move(vehicle, at))
    return Move(unit=vehicle.id, to=at, reason="A captured headquarters must be held.")


def _leave(knowledge: SkirmishKnowledge, plan: Plan | None) -> Leave | None:
    if not knowledge.own_ways:
        return None
    if plan:
        leaving = [id for assignment in plan.assignments if assignment.task == "exit" for id in assignment.units]
    else:
        leaving = [vehicle.id for vehicle in leavers(knowledge)]
    for vehicle in map(knowledge.commanded, leaving):
        if vehicle and knowledge.can_leave(vehicle):
            return Leave(unit=vehicle.id, reason="Its side's goal is to bring it off the map.")
    return None


def _capture_headquarters(knowledge: SkirmishKnowledge) -> Capture | None:
    for vehicle in knowledge.announced_units:
        if vehicle.cell in knowledge.installation_at and knowledge.can_capture(vehicle):
            return Capture(unit=vehicle.id, reason="The headquarters is there for the taking.")
    return None


def duty(knowledge: SkirmishKnowledge, decision: Decision, plan: Plan | None) -> Order | None:
    """The order that needs no thought, if there is one.

    It keeps the designer's set-up, agrees with its ally, holds what it has captured, takes off the map the units
    that its goals want off, and captures what it can.
    """
    match decision.kind:
        case "setup":
            return Ready()
        case "orders":
            return RequestMoves()
        case "consent":
            return Consent(agree=True)
        case "move":
            return _fill_headquarters(knowledge) or _leave(knowledge, plan)
        case "fire":
            return _capture_headquarters(knowledge)
    return None
