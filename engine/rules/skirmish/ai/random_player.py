"""The level `random`: it leaves its guards where they are, drifts towards the enemy and fires at whatever it sees."""

from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.skirmish.ai.appraisal import standing_posts
from engine.rules.skirmish.ai.duties import duty
from engine.rules.skirmish.mechanics import duels, movement
from engine.rules.skirmish.mechanics.decisions import can_fire
from engine.rules.skirmish.schema.orders import AnnounceAll, EndTurn, Fire, Move
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.view.view import SkirmishView

_IDLENESS = 0.2
_TRIES = 3


def _move(state: SkirmishState, dice: Dice) -> Move | None:
    """The best of a few hexes chosen by chance, or a headquarters or an open gate if the unit can reach one."""
    gates = [gate for cell in standing_posts(state, own=True).values() for gate in state.ground.gates(cell)]
    free = [
        one
        for one in state.acting()
        if state.now.moves.get(one.division) and one.cell not in gates and one.cell not in state.territories.post_at
    ]
    if not free or dice.chance(_IDLENESS):
        return None
    vehicle = dice.pick(free)
    goals = list(standing_posts(state, own=False).values())
    ways = movement.ways(state, vehicle, dice.roll(state.now.moves[vehicle.division]))
    cells = [cell for cell, way in ways.items() if not movement.end_refusal(state, vehicle, cell, way)]
    if not cells:
        return None
    tries = [cell for cell in (*goals, *gates) if cell in cells] or [dice.pick(cells) for _ in range(_TRIES)]
    best = min(tries, key=lambda cell: min(state.ground.roads.moves_to(goal)[cell] for goal in goals))
    return Move(unit=vehicle.id, to=state.grid.hex(best))


def random_order(view: SkirmishView, decision: Decision, dice: Dice) -> Order:
    state = view.state
    if order := duty(state, decision):
        return order
    if decision.kind == "move":
        return _move(state, dice) or (
            AnnounceAll() if any(can_fire(state, vehicle) for vehicle in state.acting()) else EndTurn()
        )
    if decision.kind == "fire":
        shots = [(id, target.id) for id in state.now.announced for target in duels.targets(state, state.vehicles[id])]
        unit, target = dice.pick(shots) if shots else ("", "")
        return Fire(unit=unit, target=target) if shots else EndTurn()
    option = dice.pick(decision.options)
    return option.form(**option.given)
