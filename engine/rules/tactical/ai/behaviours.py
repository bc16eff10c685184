"""The smaller behaviours, and the list of all. Each proposes orders, with a reason and a score."""

from collections.abc import Iterator
from contextlib import suppress

from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.advancing import advance
from engine.rules.tactical.ai.appraisal import FIRST, Appraisal, Behaviour, Proposal
from engine.rules.tactical.ai.firing import screen, shell, shoot
from engine.rules.tactical.mechanics.gunnery import volley
from engine.rules.tactical.schema.orders import Discipline, Face, Leave, Mount, Move


def assault(unit: Appraisal) -> Iterator[Proposal]:
    """Go in when the first round should favour the attacker, or at poorer odds for an objective."""
    view = unit.view
    troop = unit.unit
    field = unit.field
    rules = unit.field.settings.assault
    if unit.gap > 1 or not unit.task.mobile or not troop.armed():
        return
    for cell in dict.fromkeys(enemy.cell for enemy, gap in unit.gaps.items() if gap == 1):
        with suppress(IllegalOrder):
            view.planner.move(troop, at := field.grid.hex(cell))
            defenders = [enemy for enemy in view.stack(cell) if not enemy.flying]
            held = sum(enemy.value for enemy in defenders)
            won = max((volley(field, troop, enemy, 1, assault=True).toll(enemy) for enemy in defenders), default=0)
            lost = min(
                sum(volley(field, enemy, troop, 1, assault=True).toll(troop) for enemy in defenders), troop.value
            )
            breaks = max(0, 1 - (view.morale(troop) + rules.morale_bonus) / rules.morale_die) * bool(defenders)
            won += breaks * held
            chance = (won / held) / (won / held + lost / troop.value + breaks + 1e-9) if held else 1
            reason = "It storms the objective." if unit.prize(cell) else "The odds favour an assault."
            score = won * unit.skill.daring - lost - breaks * troop.value + chance * unit.prize(cell)
            yield score, Move(unit=troop.id, to=at, abandon=bool(troop.damage), reason=reason)


def ride(unit: Appraisal) -> Iterator[Proposal]:
    """Dismount on arrival or when the enemy is near, or likely to be; mount for a long, safe march."""
    troop = unit.unit
    task = unit.task
    if not troop.fresh or troop.remounted or unit.view.turn < unit.task.waits_until:
        return
    to_go = unit.field.distance(troop.cell, task.goal) - task.slack if task.mobile else 0
    fighting_range = unit.fighting_range
    gap = unit.gap
    for cell in unit.view.strongholds if unit.skill.caution else ():
        gap = min(gap, unit.field.distance(troop.cell, cell))
    stay_aboard = gap > fighting_range and to_go > 0 and not troop.is_stuck
    wanted = stay_aboard if troop.mounted else to_go > 2 and gap > fighting_range + 2 and not troop.stranded
    if wanted != troop.mounted:
        with suppress(IllegalOrder):
            unit.view.planner.mount(troop, wanted)
            reason = "It has far to go, and no enemy is near." if wanted else "It is time to fight on foot."
            yield FIRST, Mount(unit=troop.id, mounted=wanted, reason=reason)


def stand_to(unit: Appraisal) -> Iterator[Proposal]:
    """When there is nothing better to do, face the nearest enemy. A unit that starts on hold fire waits for him."""
    troop = unit.unit
    field = unit.field
    if unit.gaps and unit.skill.caution and unit.gap <= field.lines.horizon:
        nearest = next(enemy for enemy, gap in unit.gaps.items() if gap == unit.gap)
        direction = field.bearing(troop.cell, nearest.cell)
        if (direction - troop.facing) % 6 in (2, 3, 4):
            yield 1e-6, Face(unit=troop.id, direction=direction, reason="It turns its front to the enemy.")
    if troop.hold_fire and troop.volleys:
        yield FIRST, Discipline(unit=troop.id, hold_fire=False, reason="Its ambush is sprung.")


def exit_map(unit: Appraisal) -> Iterator[Proposal]:
    """While the enemy is in sight, the last unit stays to keep the objectives."""
    view = unit.view
    if unit.task.mobile and (len(view.friends) > 1 or view.turn >= view.last_turn or not unit.gaps):
        with suppress(IllegalOrder):
            view.planner.leave(unit.unit, by_exit=True)
            yield FIRST / 2, Leave(unit=unit.unit.id, by_exit=True, reason="It scores for leaving by the exit.")


def behaviours(unit: Appraisal) -> Iterator[Behaviour]:
    """Those that could have anything to propose."""
    troop = unit.unit
    gap = unit.gap
    if troop.points:
        if unit.view.exits:
            yield exit_map
        if troop.carrier:
            yield ride
        if gap <= troop.direct_range or gap <= troop.indirect_range or gap == 1:
            yield from (shoot, screen, shell, assault)
        yield advance
    yield stand_to
