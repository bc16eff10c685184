"""The level `random`: it leaves its guards where they are, drifts towards the enemy and fires at whatever it sees."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.orders import AnnounceAll, EndTurn, Fire, Move

_IDLENESS = 0.2
"""The chance, before each move, that it gives up the rest."""
_TRIES = 3


def _move(knowledge: SkirmishKnowledge, dice: Dice) -> Move | None:
    """The best of a few hexes chosen by chance, or a headquarters or an open gate if the unit can reach one."""
    gates = [gate for cell in knowledge.own_headquarters.values() for gate in knowledge.ground.gates(cell)]
    guarded = {*gates, *knowledge.installation_at}
    free = [unit for unit in knowledge.commanded_units if unit.cell not in guarded and knowledge.moves_left(unit)]
    if not free or dice.chance(_IDLENESS):
        return None
    vehicle = dice.pick(free)
    cells = knowledge.destinations(vehicle, dice.roll(knowledge.moves_left(vehicle)))
    if not cells:
        return None
    goals = list(knowledge.enemy_headquarters.values())
    candidates = [cell for cell in goals + gates if cell in cells]
    if not candidates:
        candidates = [dice.pick(cells) for _ in range(_TRIES)]
    routes = [knowledge.ground.any_unit.moves_to(goal) for goal in goals]
    best = min(candidates, key=lambda cell: min(route.from_cell(cell) for route in routes))
    return Move(unit=vehicle.id, to=knowledge.grid.hex(best))


def _fire(knowledge: SkirmishKnowledge, dice: Dice) -> Fire | None:
    shots = [(firer, target) for firer in knowledge.announced_units for target in knowledge.targets(firer)]
    if not shots:
        return None
    firer, target = dice.pick(shots)
    return Fire(unit=firer.id, target=target.id)


def random_order(knowledge: SkirmishKnowledge, decision: Decision, dice: Dice) -> Order:
    """An answer by chance to a decision that no duty settles."""
    if decision.kind == "move":
        if move := _move(knowledge, dice):
            return move
        return AnnounceAll() if any(map(knowledge.can_fire, knowledge.commanded_units)) else EndTurn()
    if decision.kind == "fire":
        return _fire(knowledge, dice) or EndTurn()
    option = dice.pick(decision.options)
    return option.form(**option.given)
