"""The computer's answer to any decision."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.skirmish.computer.appraisal import Appraisal, standing_posts
from engine.rules.skirmish.computer.driving import Driver
from engine.rules.skirmish.computer.duties import duty, must_announce
from engine.rules.skirmish.computer.skills import Skill
from engine.rules.skirmish.orders import AnnounceAll, EndTurn, Fire, Return
from engine.rules.skirmish.view import SkirmishView


def choose_order(view: SkirmishView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    war = view.war
    if order := duty(war, decision):
        return order
    if decision.kind in ("repair", "rebuild"):
        return decision.options[-1].form(**decision.options[-1].given, reason="A unit is always worth saving.")
    appraisal = Appraisal(war, view.intel, skill)
    if decision.kind == "return":
        fields = [war.ground.roads.moves_to(cell) for cell in standing_posts(war, own=False).values()]
        cell = max(
            map(war.grid.cell, decision.hexes),
            key=lambda cell: (appraisal.gates.get(cell, 0), -min(field[cell] for field in fields)),
        )
        return Return(to=war.grid.hex(cell), reason="It is needed at the front, or else at the gate.")
    if decision.kind == "move":
        move = Driver(appraisal, dice).best_move() if any(war.now.moves.values()) else None
        if move and (appraisal.gates.get(war.grid.cell(move.to)) or not dice.chance(skill.lapse)):
            return move
        return AnnounceAll() if must_announce(war) or appraisal.pairings(war.acting()) else EndTurn()
    for _, firer, target in appraisal.pairings([war.vehicles[id] for id in war.now.announced]):
        return Fire(unit=firer.id, target=target.id, reason="The duel is worth its risk.")
    return EndTurn()
