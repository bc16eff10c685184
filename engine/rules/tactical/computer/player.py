"""Choosing the next order: one unit at a time, by the best score among its behaviours."""

from engine.play.dice import Dice
from engine.play.orders import Order
from engine.play.ruleset import Level
from engine.rules.tactical.computer.behaviours import BEHAVIOURS, Appraisal, Skill
from engine.rules.tactical.computer.tasks import task
from engine.rules.tactical.orders import EndTurn, Rest
from engine.rules.tactical.view import TacticalView

SKILLS = {
    "weak": Skill(caution=0, opportunism=0, error=0.8),
    "moderate": Skill(caution=0.3, opportunism=0.3, error=0.2),
    "strong": Skill(caution=0.5, opportunism=0.6, error=0),
}


def choose_order(view: TacticalView, level: Level, dice: Dice) -> Order:
    """Guns go first, while their targets are still spotted and no friend is near them; then the fastest units."""
    if not view.turn:
        return EndTurn(reason="It keeps to the designer's deployment.")
    ready = [troop for troop in view.commanded if not troop.resting]
    if not ready:
        return EndTurn(reason="Every unit has had its orders.")
    troop = max(ready, key=lambda troop: (troop.kit.indirect_range > 0, not troop.fresh, troop.mover.speed))
    unit = Appraisal(view, troop, task(view, troop), SKILLS[level])
    best: tuple[float, Order] = 0, Rest(unit=troop.id, reason="It has nothing better to do.")
    for behaviour in BEHAVIOURS if troop.points else BEHAVIOURS[-1:]:
        for score, order in behaviour(unit):
            score *= 1 + unit.skill.error * (2 * dice.share() - 1)
            if score > best[0]:
                best = score, order
    return best[1]
