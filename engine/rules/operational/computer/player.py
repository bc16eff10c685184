"""The computer's next order: ships and landings, then attacks, then everybody else's moves, then chores."""

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.rules.operational.battle import Battle
from engine.rules.operational.computer import chores, sailing
from engine.rules.operational.computer.attacking import Attacker
from engine.rules.operational.computer.marching import Marshal
from engine.rules.operational.computer.outlook import Outlook
from engine.rules.operational.computer.skills import Skill
from engine.rules.operational.orders import EndTurn


def choose_order(battle: Battle, skill: Skill, dice: Dice) -> Order:
    """It knows how far it has got from the skip marks, which its last march gives to every unit."""
    outlook = Outlook(battle)
    if order := sailing.naval_order(outlook):
        return order
    if all(one.skipped for one in outlook.units):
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
        or Marshal(outlook, skill, dice).march()
    )
