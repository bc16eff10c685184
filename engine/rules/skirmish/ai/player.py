"""The computer's answer to any decision."""

from engine.grid.hexes import Hex
from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.skirmish.ai.appraisal import Appraisal
from engine.rules.skirmish.ai.driving import Driver
from engine.rules.skirmish.ai.duties import duty
from engine.rules.skirmish.ai.random_player import random_order
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.schema.orders import AnnounceAll, EndTurn, Fire, Return
from engine.rules.skirmish.view.view import SkirmishView


def _return_order(appraisal: Appraisal, exits: tuple[Hex, ...]) -> Order:
    """Bring a unit out at a threatened gate, or else as near as may be to the enemy's headquarters."""
    knowledge = appraisal.knowledge
    routes = [knowledge.ground.any_unit.moves_to(cell) for cell in knowledge.enemy_headquarters.values()]

    def merit(at: Hex) -> tuple[float, float]:
        cell = knowledge.grid.cell(at)
        return appraisal.gate_worths.get(cell, 0), -min(route.from_cell(cell) for route in routes)

    return Return(to=max(exits, key=merit), reason="It is needed at the front, or else at the gate.")


def _move_order(appraisal: Appraisal, dice: Dice) -> Order:
    """Make the best move or, with none left, announce fire if there is any to be had."""
    knowledge = appraisal.knowledge
    units = knowledge.commanded_units
    move = Driver(appraisal, dice).best_move() if any(map(knowledge.moves_left, units)) else None
    if move:
        closes_gate = appraisal.gate_worths.get(knowledge.grid.cell(move.to), 0) > 0
        if closes_gate or not dice.chance(appraisal.skill.lapse):
            return move
    if any(map(knowledge.can_capture, units)) or appraisal.pairings(units):
        return AnnounceAll()
    return EndTurn()


def _fire_order(appraisal: Appraisal) -> Order:
    pairings = appraisal.pairings(appraisal.knowledge.announced_units)
    if not pairings:
        return EndTurn()
    best = pairings[0]
    return Fire(unit=best.firer.id, target=best.target.id, reason="The duel is worth its risk.")


def choose_order(view: SkirmishView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    """The next order of the deciding seat, at any level."""
    knowledge = view.knowledge
    if order := duty(knowledge, decision):
        return order
    if skill.plays_at_random:
        return random_order(knowledge, decision, dice)
    if decision.kind in ("repair", "rebuild"):
        # The first option gives the unit up, and any other saves it.
        option = decision.options[-1]
        return option.form(**option.given, reason="A unit is always worth saving.")
    appraisal = Appraisal(knowledge, skill)
    if decision.kind == "return":
        return _return_order(appraisal, decision.hexes)
    if decision.kind == "move":
        return _move_order(appraisal, dice)
    return _fire_order(appraisal)
