"""The computer's next order: ships and landings, then attacks, then everybody else's moves, then chores."""

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.operational.ai import chores, sailing
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.attacking import Attacker
from engine.rules.operational.ai.marching import MovePlanner
from engine.rules.operational.ai.skills import Skill
from engine.rules.operational.schema.orders import EndTurn
from engine.rules.operational.state.game_state import OperationalState


def choose_order(state: OperationalState, skill: Skill, dice: Dice) -> Order:
    """It knows how far it has got from the skip marks, which its last march gives to every unit."""
    outlook = Assessment(state)
    if order := sailing.naval_order(outlook):
        return order
    if all(regiment.skipped for regiment in outlook.units):
        return (
            sailing.bombardment(outlook, outlook.units)
            or chores.use_action(outlook)
            or chores.place_asset(outlook)
            or EndTurn()
        )
    attacker = Attacker(outlook, skill, dice)
    return (
        attacker.as_planned()
        or chores.hasten(outlook)
        or attacker.next_attack()
        or MovePlanner(outlook, skill, dice).march()
    )
