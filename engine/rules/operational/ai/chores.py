"""What units do with their actions, other than attack: before a long march, and at the end of a turn."""

from collections import deque
from collections.abc import Callable
from functools import cached_property, partial

from engine.play.orders import Order
from engine.rules.operational.ai.assessment import FAR, NEAR, Assessment
from engine.rules.operational.ai.bridges import Demolitions, bridging_order
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.orders import Act, Sail, Shell
from engine.rules.operational.state.travel_costs import UNREACHABLE
from engine.rules.operational.state.turn_state import Placement
from engine.rules.operational.state.units import Regiment

_LONG_WAY = 1.6
"""In turns of marching."""
_LEAST_EXTENSION = 6
"""An extended move must gain more half OPs than this to be worth the action."""
_PLENTY_OF_BULLETS = 3
"""With fewer, a unit that is out of supply keeps them for fighting."""


def bombardment(knowledge: OperationalKnowledge, regiment: Regiment) -> Order | None:
    """A unit's fire on a strongpoint in range, if it can give any. One on a beach comes first, and then the weakest."""
    if not regiment.has_action or not regiment.kind.guns or not regiment.kind.guns.bombard:
        return None
    terrain = knowledge.terrain

    def priority(cell: int) -> tuple[bool, int, int]:
        return not terrain.beach[cell], knowledge.forts[cell].steps, terrain.distance(cell, regiment.cell)

    targets = [cell for cell in knowledge.forts if knowledge.can_shell(regiment, cell, interdict=False)]
    if not targets:
        return None
    target = min(targets, key=priority)
    return Shell(unit=regiment.id, at=knowledge.grid.hex(target), reason="The strongpoint is in the way.")


def _first_order(queue: deque[Regiment], order_for: Callable[[Regiment], Order | None]) -> Order | None:
    """The order for the first unit in a queue that has one. Those before it leave the queue."""
    while queue:
        if order := order_for(queue[0]):
            return order
        queue.popleft()
    return None


class Chores:
    """Finds the next unit that has a use for its action.

    Each action is an order of its own, so going through all the units every time would be slow. One unit's action never
    gives another a use for its own, so a unit that has been passed over is not asked again while the assessment lasts.
    """

    def __init__(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self._knowledge = assessment.knowledge
        self._demolitions = Demolitions(assessment)
        self._to_demolish = deque(assessment.units)
        self._to_speed_up = deque(assessment.units)
        self._to_bombard = deque(assessment.units)
        self._to_dig_in = deque(assessment.units)

    @cached_property
    def _to_reinforce(self) -> deque[Regiment]:
        """The units that need replacements: combat units first, and the weakest of those first."""
        depleted = [regiment for regiment in self.assessment.units if regiment.steps < regiment.full_steps]
        return deque(sorted(depleted, key=lambda regiment: (not regiment.fights, regiment.steps)))

    def blow_bridge(self) -> Order | None:
        """Have a defender blow a bridge that the enemy is nearing, while it can still take its place afterwards."""
        return _first_order(self._to_demolish, self._demolitions.order_for)

    def speed_up_march(self) -> Order | None:
        """Have a unit that is far from both the enemy and its goal take a train or trucks, or extend its move."""
        return _first_order(self._to_speed_up, self._faster_march)

    def use_spare_action(self) -> Order | None:
        """Use an action that is left once all have moved."""
        return (
            _first_order(self._to_bombard, partial(bombardment, self._knowledge))
            or _first_order(self._to_reinforce, self._replacement)
            or _first_order(self._to_dig_in, self._field_work)
        )

    def _can_spare_action_to_march(self, regiment: Regiment) -> bool:
        assessment = self.assessment
        if not regiment.has_action or regiment.moved or regiment.skipped or not regiment.supplied:
            return False
        if assessment.distance_to_enemy[regiment] < FAR or regiment.afloat:
            return False
        # Engineers, and units on a river, may need their actions for a bridge.
        if "repair" in regiment.kind.abilities or self._knowledge.terrain.river_bank[regiment.cell]:
            return False
        return assessment.missions.may_move(regiment)

    def _faster_march(self, regiment: Regiment) -> Order | None:
        if not self._can_spare_action_to_march(regiment):
            return None
        knowledge = self._knowledge
        costs = self.assessment.costs_to_goal(regiment)
        ops_to_goal = costs.from_cell(regiment.cell)
        long_way = _LONG_WAY * regiment.ops / 2
        port = min(knowledge.ports_to_sail_to(regiment), key=costs.from_cell, default=None)
        if port is not None and ops_to_goal - costs.from_cell(port) > long_way:
            return Sail(unit=regiment.id, to=knowledge.grid.hex(port), reason="That port is much nearer to its goal.")
        if not long_way < ops_to_goal < UNREACHABLE:
            return None
        if knowledge.can_act(regiment, "rail"):
            ops_from_railhead = float(costs.at(knowledge.reach_by_rail(regiment).cells, limit=ops_to_goal).min())
            if ops_to_goal - ops_from_railhead > long_way:
                return Act(unit=regiment.id, deed="rail", reason="The railway goes its way.")
        if regiment.kind.movement in ("leg", "horse") and knowledge.can_act(regiment, "truck"):
            return Act(unit=regiment.id, deed="truck", reason="It has far to go.")
        extension = regiment.allowance(extended=True) - regiment.allowance(extended=False)
        if extension > _LEAST_EXTENSION and knowledge.can_act(regiment, "extend"):
            return Act(unit=regiment.id, deed="extend", reason="It has far to go.")
        return None

    def _replacement(self, regiment: Regiment) -> Order | None:
        if self._knowledge.can_act(regiment, "replace"):
            return Act(unit=regiment.id, deed="replace", reason="It is below strength.")
        return None

    def _field_work(self, regiment: Regiment) -> Order | None:
        """Whatever a unit can do to hold its ground, slow the enemy or open the way."""
        if not regiment.has_action or (not regiment.supplied and regiment.bullets < _PLENTY_OF_BULLETS):
            return None
        return (
            bridging_order(self.assessment, regiment)
            or self._demolitions.order_for(regiment)
            or self._entrenchment(regiment)
            or self._detachment(regiment)
            or self._interdiction(regiment)
        )

    def _entrenchment(self, regiment: Regiment) -> Order | None:
        assessment = self.assessment
        if not regiment.fights or not self._knowledge.can_act(regiment, "entrench"):
            return None
        if assessment.distance_to_enemy[regiment] <= NEAR:
            return Act(unit=regiment.id, deed="entrench", reason="The enemy is near.")
        if not regiment.moved and not assessment.missions.of(regiment).is_offensive:
            return Act(unit=regiment.id, deed="entrench", reason="It is at its post.")
        return None

    def _detachment(self, regiment: Regiment) -> Order | None:
        in_contact = self.assessment.distance_to_enemy[regiment] == 1
        if in_contact and regiment.bullets > 1 and self._knowledge.can_act(regiment, "detach"):
            return Act(unit=regiment.id, deed="detach", reason="It will slow the enemy if he takes the hex.")
        return None

    def _interdiction(self, regiment: Regiment) -> Order | None:
        """Have guns interdict the nearest enemy, unless their country's do already."""
        knowledge = self._knowledge
        guns = regiment.kind.guns
        if not guns or not guns.interdicts or self.assessment.distance_to_enemy[regiment] > guns.range:
            return None
        target = min(self.assessment.enemies, key=lambda cell: knowledge.terrain.distance(cell, regiment.cell))
        if Placement(regiment.country, "shelling", target) in knowledge.placements():
            return None
        if not knowledge.can_shell(regiment, target, interdict=True):
            return None
        reason = "It will slow the enemy's supply."
        return Shell(unit=regiment.id, at=knowledge.grid.hex(target), interdict=True, reason=reason)
