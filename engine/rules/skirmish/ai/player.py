"""The computer's answer to any decision."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.skirmish.ai.appraisal import Appraisal, standing_posts
from engine.rules.skirmish.ai.driving import Driver
from engine.rules.skirmish.ai.duties import duty, must_announce
from engine.rules.skirmish.ai.skills import Skill
from engine.rules.skirmish.schema.orders import AnnounceAll, EndTurn, Fire, Return
from engine.rules.skirmish.view.view import SkirmishView


def choose_order(view: SkirmishView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    state = view.state
    if order := duty(state, decision):
        return order
    if decision.kind in ("repair", "rebuild"):
        return decision.options[-1].form(**decision.options[-1].given, reason="A unit is always worth saving.")
    appraisal = Appraisal(state, view.intel, skill)
    if decision.kind == "return":
        fields = [state.ground.roads.moves_to(cell) for cell in standing_posts(state, own=False).values()]
        cell = max(
            map(state.grid.cell, decision.hexes),
            key=lambda cell: (appraisal.gates.get(cell, 0), -min(field[cell] for field in fields)),
        )
        return Return(to=state.grid.hex(cell), reason="It is needed at the front, or else at the gate.")
    if decision.kind == "move":
        move = Driver(appraisal, dice).best_move() if any(state.now.moves.values()) else None
        if move and (appraisal.gates.get(state.grid.cell(move.to)) or not dice.chance(skill.lapse)):
            return move
        return AnnounceAll() if must_announce(state) or appraisal.pairings(state.acting()) else EndTurn()
    for _, firer, target in appraisal.pairings([state.vehicles[id] for id in state.now.announced]):
        return Fire(unit=firer.id, target=target.id, reason="The duel is worth its risk.")
    return EndTurn()
