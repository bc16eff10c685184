"""The level `random`: it leaves its guards where they are, drifts towards the enemy and fires at whatever it sees."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.skirmish import duels, movement
from engine.rules.skirmish.computer.appraisal import standing_posts
from engine.rules.skirmish.computer.duties import duty
from engine.rules.skirmish.decisions import can_fire
from engine.rules.skirmish.orders import AnnounceAll, EndTurn, Fire, Move
from engine.rules.skirmish.view import SkirmishView
from engine.rules.skirmish.war import War

_IDLENESS = 0.2
_TRIES = 3


def _move(war: War, dice: Dice) -> Move | None:
    """The best of a few hexes chosen by chance, or a headquarters or an open gate if the unit can reach one."""
    gates = [gate for cell in standing_posts(war, own=True).values() for gate in war.ground.gates(cell)]
    free = [
        one
        for one in war.acting()
        if war.now.moves.get(one.division) and one.cell not in gates and one.cell not in war.realm.post_at
    ]
    if not free or dice.chance(_IDLENESS):
        return None
    vehicle, goals = dice.pick(free), list(standing_posts(war, own=False).values())
    ways = movement.ways(war, vehicle, dice.roll(war.now.moves[vehicle.division]))
    cells = [cell for cell, way in ways.items() if not movement.end_refusal(war, vehicle, cell, way)]
    if not cells:
        return None
    tries = [cell for cell in (*goals, *gates) if cell in cells] or [dice.pick(cells) for _ in range(_TRIES)]
    best = min(tries, key=lambda cell: min(war.ground.roads.moves_to(goal)[cell] for goal in goals))
    return Move(unit=vehicle.id, to=war.grid.hex(best))


def aimless_order(view: SkirmishView, decision: Decision, dice: Dice) -> Order:
    war = view.war
    if order := duty(war, decision):
        return order
    if decision.kind == "move":
        return _move(war, dice) or (AnnounceAll() if any(can_fire(war, one) for one in war.acting()) else EndTurn())
    if decision.kind == "fire":
        shots = [(id, target.id) for id in war.now.announced for target in duels.targets(war, war.vehicles[id])]
        unit, target = dice.pick(shots) if shots else ("", "")
        return Fire(unit=unit, target=target) if shots else EndTurn()
    option = dice.pick(decision.options)
    return option.form(**option.given)
