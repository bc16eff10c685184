"""Behaviours that shoot: direct fire, shelling and smoke."""

from collections.abc import Iterator
from contextlib import suppress

from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.ground import toll_by_range
from engine.rules.tactical.mechanics.gunnery import direct_volley, may_fire
from engine.rules.tactical.mechanics.missions import Mission, Screen, barrage_chance, mission
from engine.rules.tactical.schema.orders import Fire
from engine.rules.tactical.state.units import TacticalUnit

_AMBUSH = 0.4
"""The chance of a kill for which a hidden unit gives itself away."""
_NEAR_THE_GOAL = 3
_OUTGUNNED = 2


def shoot(unit: Appraisal) -> Iterator[Proposal]:
    """A volley is judged as if the rest of the turn were spent the same way, to compare fairly with a whole move."""
    troop = unit.unit
    field = unit.field
    skill = unit.skill
    view = unit.view
    ambushing = troop.hidden and skill.caution and not unit.task.mobile
    least = _AMBUSH if ambushing else skill.thrift * (view.turn < view.last_turn)
    best = None
    for enemy, gap in unit.gaps.items() if unit.gap <= troop.direct_range else ():
        if gap <= troop.direct_range and (planned := direct_volley(field, troop, enemy)) and planned.chance > least:
            score = min(planned.toll(enemy) * max(1, planned.rate * troop.points / troop.mover.speed), enemy.value)
            if skill.focus:
                score *= 1 + skill.focus * min(toll_by_range(field, enemy, troop, True)[gap] / enemy.value, 3)
            score *= 1.5 if enemy.cell == unit.task.goal else 1
            if best is None or (score > best[0] if skill.caution else gap < unit.gaps[best[1]]):
                best = score, enemy, planned
    if best:
        score, enemy, planned = best
        flank = " on the flank" * (not planned.front and enemy.kit.armour is not None)
        reason = f"It has a {planned.chance:.0%} chance of a kill{flank}."
        yield score, Fire(unit=troop.id, at=field.grid.hex(enemy.cell), target=enemy.id, reason=reason)


def _barrage_toll(unit: Appraisal, planned: Mission, cell: int) -> float:
    """Friends count double, against."""
    field = unit.field
    total = 0.0
    for victim in unit.view.stack(cell):
        key = _barrage_toll, unit.unit.fighting, planned.racks, planned.shells, planned.effect, victim.fighting
        if (toll := field.map_cache.memo.get(placed := (key, field.footing(cell).exposure))) is None:
            tolls = (barrage_chance(field, planned, kit, cell) * kit.value * count for kit, count in victim.fighting)
            toll = field.map_cache.remember(placed, sum(tolls))
        total += -2 * toll if victim.formation else toll
    return total


def shell(unit: Appraisal) -> Iterator[Proposal]:
    """Prefer targets near the formation's goal, and those away from friends."""
    view = unit.view
    troop = unit.unit
    field = unit.field
    if unit.gap > troop.indirect_range:
        return
    spare = troop.ammunition[troop.weapons[0][3]] > 2 * (view.last_turn - view.turn)
    control = view.control(troop)
    least = unit.skill.husbandry * troop.value * (not spare)
    targets = []
    for cell in {enemy.cell: None for enemy, gap in unit.gaps.items() if gap <= troop.indirect_range}:
        planned = mission(field, troop, cell, control, view.is_spotted(cell))
        if planned and may_fire(field, troop, planned.rate) and (toll := _barrage_toll(unit, planned, cell)) > least:
            weight = (
                unit.skill.gunnery * planned.rate * (2 if field.distance(cell, unit.task.goal) <= _NEAR_THE_GOAL else 1)
            )
            targets.append((-toll * (1 - planned.scatter) * weight, cell, planned, weight))
    for cost, cell, planned, weight in sorted(targets)[:2]:
        astray = sum(
            [_barrage_toll(unit, planned, beside) for beside in field.terrain.beside(cell) if view.stack(beside)]
        )
        order = Fire(unit=troop.id, at=field.grid.hex(cell), reason="It shells the most rewarding target.")
        yield astray * planned.scatter / 6 * weight - cost, order


def _imbalance(unit: Appraisal, friend: TacticalUnit, enemy: TacticalUnit, gap: int) -> float:
    """What a friend stands to lose to an enemy whom it cannot answer, if they see each other."""
    field = unit.field
    if loss := toll_by_range(field, enemy, friend, field.in_front(friend, enemy.cell)).item(gap):
        loss -= _OUTGUNNED * toll_by_range(field, friend, enemy, field.in_front(enemy, friend.cell)).item(gap)
    return loss


def screen(unit: Appraisal) -> Iterator[Proposal]:
    """Blind an enemy who outguns a friend under fire, with smoke just in front of him. Tanks screen only themselves."""
    troop = unit.unit
    field = unit.field
    reach = max(unit.unit.direct_range, unit.unit.indirect_range)
    if not unit.skill.screening or "smoke_shells" not in troop.traits or troop.volleys or unit.gap > reach:
        return
    worst = None
    lines = field.lines
    enemies = [
        one for one, gap in unit.gaps.items() if gap <= reach and one.direct_range > 1 and "thermal" not in one.traits
    ]
    pressed = [
        one for one in (unit.view.friends if troop.indirect_range else [troop]) if one.shot_at or one.shot_at_before
    ]
    within = max([unit.gaps[one] + one.direct_range for one in enemies], default=0)
    friends = [one for one, _ in lines.near(troop.cell, pressed, within)]
    for enemy in enemies if friends else ():
        for friend, gap in lines.near(enemy.cell, friends, enemy.direct_range):
            if (
                gap > 1
                and not friend.hidden
                and lines.clear_range(enemy.cell, friend.cell, enemy.flying, friend.flying, ())
            ):
                danger = _imbalance(unit, friend, enemy, gap)
                if danger > (worst[0] if worst else 0) and lines.clear_range(
                    enemy.cell, friend.cell, enemy.flying, friend.flying, field.smoke
                ):
                    worst = danger, enemy, friend
    if worst:
        danger, enemy, friend = worst
        cell = int(field.terrain.neighbours[enemy.cell, field.bearing(enemy.cell, friend.cell)])
        with suppress(IllegalOrder):
            at = field.grid.hex(cell)
            if cell not in field.smoke and isinstance(cloud := unit.view.planner.fire(troop, at, smoke=True), Screen):
                order = Fire(unit=troop.id, at=at, smoke=True, reason="It blinds an enemy who outguns a friend.")
                yield danger * cloud.chance * unit.skill.screening, order
