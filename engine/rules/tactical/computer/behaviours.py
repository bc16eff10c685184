"""Small behaviours that each propose an order, with a reason and a score in victory points."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.play.orders import IllegalOrder, Order
from engine.rules.tactical.computer.ground import exchange, remaining
from engine.rules.tactical.computer.tasks import Task
from engine.rules.tactical.gunnery import Mission, barrage_chance, direct_volley, volley
from engine.rules.tactical.orders import Discipline, Face, Fire, Leave, Mount, Move
from engine.rules.tactical.troops import Troop
from engine.rules.tactical.view import TacticalView

Proposal = tuple[float, Order]

_FIRST = 1e6
"""The score of a free action that must come before any other."""


@dataclass(frozen=True, slots=True)
class Skill:
    caution: float
    """How much it weighs the fire that a hex draws."""
    opportunism: float
    """How much it weighs the shots that a hex offers."""
    error: float
    """How far it misjudges each score."""


@dataclass
class Appraisal:
    """One unit's situation."""

    view: TacticalView
    troop: Troop
    task: Task
    skill: Skill

    @cached_property
    def near(self) -> list[Troop]:
        """The known enemies who could matter this turn, nearest first."""
        distance, cell = self.view.field.distance, self.troop.cell
        limit = self.troop.points + self.troop.direct_range
        close = [one for one in self.view.contacts if distance(cell, one.cell) <= limit + one.direct_range]
        return sorted(close, key=lambda enemy: distance(cell, enemy.cell))

    @cached_property
    def gap(self) -> int:
        """The distance to the nearest known enemy."""
        return min((self.view.field.distance(self.troop.cell, one.cell) for one in self.view.contacts), default=999)


def shoot(unit: Appraisal) -> Iterator[Proposal]:
    """A volley is judged as if the rest of the turn were spent the same way, to compare fairly with a whole move."""
    troop, field = unit.troop, unit.view.field
    for enemy in unit.near:
        if (planned := direct_volley(field, troop, enemy)) and planned.chance > 0.02:
            volleys = max(1, planned.rate * troop.points / troop.mover.speed)
            score = min(planned.toll(enemy) * volleys, enemy.value) * (1.5 if enemy.cell == unit.task.goal else 1)
            reason = f"It has a {planned.chance:.0%} chance of a kill."
            yield score, Fire(unit=troop.id, at=field.grid.hex(enemy.cell), target=enemy.id, reason=reason)


def shell(unit: Appraisal) -> Iterator[Proposal]:
    """Prefer targets near the formation's goal, and those away from friends."""
    view, troop, field = unit.view, unit.troop, unit.view.field
    if not any(kit.indirect_range for kit, _ in troop.fighting()):
        return
    for cell in dict.fromkeys(enemy.cell for enemy in view.contacts):
        with suppress(IllegalOrder):
            at = field.grid.hex(cell)
            if isinstance(planned := view.planner.fire(troop, at), Mission):
                score = 0.0
                for landing, share in [(cell, 1 - planned.scatter)] + [
                    (beside, planned.scatter / 6) for beside in field.terrain.neighbours[cell].tolist()
                ]:
                    for victim in view.stack(landing):
                        toll = sum(
                            barrage_chance(field, planned, k, landing) * k.value * n for k, n in victim.fighting()
                        )
                        score += toll * share * (-2 if victim.side == troop.side else 1)
                score *= planned.rate * (2 if field.distance(cell, unit.task.goal) <= 3 else 1)
                yield score, Fire(unit=troop.id, at=at, reason="It shells the most rewarding target.")


def assault(unit: Appraisal) -> Iterator[Proposal]:
    """Go in when the first round should favour the attacker, or at poorer odds for the goal itself."""
    view, troop, field = unit.view, unit.troop, unit.view.field
    for cell in dict.fromkeys(enemy.cell for enemy in unit.near) if unit.task.mobile and unit.gap == 1 else ():
        with suppress(IllegalOrder):
            if field.distance(troop.cell, cell) == 1 and view.planner.move(troop, field.grid.hex(cell)).assault:
                defenders = view.stack(cell)
                won = volley(field, troop, defenders[-1], 1, assault=True).toll(defenders[-1])
                lost = sum(volley(field, enemy, troop, 1, assault=True).toll(troop) for enemy in defenders)
                prize = _urgency(unit) * 3 if cell == unit.task.goal else 0
                order = Move(unit=troop.id, to=field.grid.hex(cell), reason="The odds favour an assault.")
                yield won - lost - 0.2 * troop.value + prize, order


def _urgency(unit: Appraisal) -> float:
    """What a turn's march towards the goal is worth. It grows as time runs out."""
    view = unit.view
    return unit.troop.value * (0.12 + 0.3 * view.turn / view.last_turn)


def advance(unit: Appraisal) -> Iterator[Proposal]:
    view, troop, field, skill = unit.view, unit.troop, unit.view.field, unit.skill
    if not unit.task.mobile:
        return
    reach = view.planner.reach(troop)
    cells = np.fromiter(reach, np.int64)
    to_go = remaining(field, troop, unit.task, cells)
    worth = _urgency(unit) * np.minimum((to_go[0] - to_go) / max(troop.mover.speed, 3), 1.5)
    worth += (
        unit.task.seizes * _urgency(unit) * np.array([2.0 * (view.objectives.get(cell) is False) for cell in reach])
    )
    worth += 0.0004 * troop.value * field.terrain.columns["cover"][cells] * skill.caution
    worth -= 0.02 * troop.value * np.array([len(view.stack(cell)) - (cell == troop.cell) for cell in reach])
    if unit.near:
        danger, shots = exchange(field, troop, unit.near, cells)
        left = 1 - np.fromiter(reach.values(), float) / troop.mover.speed
        worth += skill.opportunism * shots * (0.3 + left * (troop.points / troop.mover.speed)) - skill.caution * danger
    best = int(np.argmax(worth))
    if best:
        order = Move(unit=troop.id, to=field.grid.hex(int(cells[best])), reason=unit.task.reason)
        yield float(worth[best] - worth[0]) - 0.005 * troop.value, order


def ride(unit: Appraisal) -> Iterator[Proposal]:
    """Dismount on arrival or when the enemy is near; mount for a long, safe march."""
    troop, task, field = unit.troop, unit.task, unit.view.field
    if troop.carrier is None:
        return
    to_go = field.distance(troop.cell, task.goal) - task.slack if task.mobile else 0
    fighting_range = max(troop.kit.direct_range, 2) + (0 if troop.carrier.armour else 2)
    stay_aboard = unit.gap > fighting_range and to_go > 0
    wanted = stay_aboard if troop.mounted else to_go > 2 and unit.gap > fighting_range + 2
    with suppress(IllegalOrder):
        unit.view.planner.mount(troop, wanted)
        reason = "It has far to go, and no enemy is near." if wanted else "It is time to fight on foot."
        yield _FIRST, Mount(unit=troop.id, mounted=wanted, reason=reason)


def stand_to(unit: Appraisal) -> Iterator[Proposal]:
    """When there is nothing better to do, face the nearest enemy. A unit that starts on hold fire waits for him."""
    troop, field = unit.troop, unit.view.field
    if unit.near and unit.skill.caution:
        direction = field.bearing(troop.cell, unit.near[0].cell)
        if direction != troop.facing:
            yield 1e-6, Face(unit=troop.id, direction=direction, reason="It turns its front to the enemy.")
    if troop.hold_fire and troop.volleys:
        yield _FIRST, Discipline(unit=troop.id, hold_fire=False, reason="Its ambush is sprung.")


def exit_map(unit: Appraisal) -> Iterator[Proposal]:
    """While the enemy is in sight, the last unit stays to keep the objectives."""
    view = unit.view
    if unit.task.mobile and (len(view.commanded) > 1 or view.turn >= view.last_turn or not view.contacts):
        with suppress(IllegalOrder):
            view.planner.leave(unit.troop, by_exit=True)
            yield _FIRST / 2, Leave(unit=unit.troop.id, by_exit=True, reason="It scores for leaving by the exit.")


BEHAVIOURS: tuple[Callable[[Appraisal], Iterator[Proposal]], ...] = (
    exit_map,
    ride,
    shoot,
    shell,
    assault,
    advance,
    stand_to,
)
