"""The commander's work for one turn: keep the plan until something happens, and then weigh others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.play.commander.allotment import Allotment, Part, allot
from engine.play.commander.appreciation import Appreciation
from engine.play.commander.conduct import conduct
from engine.play.commander.forecast import Forecast, forecast
from engine.play.commander.groups import Group, fresh_groups, groups_in
from engine.play.commander.picture import Picture
from engine.play.commander.plan import Assignment, Plan, Scheme
from engine.play.commander.schemes import candidates
from engine.play.commander.wording import plan_in_words

_HEAVY_LOSSES = 0.75
"""With no more than this share of the force that it was made for, a plan is looked at again."""
_STOPPED = 0.15
"""What having been stopped once takes from a scheme's prospects."""
_OPEN_FLANK = 2
"""A key point is in danger if the enemy near it outweighs the friends near it by this much."""
_NEAR = 3
_LAST_CALL = 3
"""In this many last turns, time is short."""
_INSISTED = 99
"""What being asked for adds to a scheme's prospects, so that no other betters them."""


class _Option(NamedTuple):
    """A scheme that has been weighed."""

    scheme: Scheme
    allotment: Allotment
    forecast: Forecast


class WeighedPlan(NamedTuple):
    """A plan, with how well it should do. 0 is an even game."""

    plan: Plan
    prospects: float


def _options(appreciation: Appreciation, groups: Sequence[Group], first: Scheme | None, most: int) -> list[_Option]:
    """Weigh so many schemes that really differ, beginning with `first` if it is still among the candidates."""
    schemes = candidates(appreciation, groups)
    if first:
        schemes.sort(key=lambda scheme: not _is_same_idea(scheme, first))
    options: list[_Option] = []
    for scheme in schemes:
        if len(options) >= most:
            break
        allotment = allot(appreciation, scheme, groups)
        # These differ in when they attack or where their front lies, which an allotment does not show.
        is_distinct = scheme.manner == "wait" or (appreciation.doctrine.holds_a_front and not scheme.targets)
        if is_distinct or all(option.allotment != allotment for option in options):
            options.append(_Option(scheme, allotment, forecast(appreciation, scheme, allotment)))
    return options


def _is_same_idea(scheme: Scheme, other: Scheme) -> bool:
    """Whether two schemes differ in no more than which of the same targets is the main one."""
    return scheme.manner == other.manner and sorted(scheme.targets) == sorted(other.targets)


def _route(appreciation: Appreciation, group: Group, part: Part) -> tuple[int, ...]:
    """The places that a group must pass: the designer's waypoints, or a way round the enemy."""
    if part.job == "guard":
        return group.duty.waypoints[:-1]
    if not part.goes_round:
        return ()
    shunned = appreciation.opposition.areas_to_shun()
    return *appreciation.picture.areas.axis(group.cell, part.post, shunned), part.post


def _plan_from(appreciation: Appreciation, option: _Option, previous: Plan | None) -> Plan:
    picture = appreciation.picture
    held = tuple(appreciation.stakes.held)
    main = option.scheme.targets[:1]
    assignments = [
        Assignment(
            group.formation,
            group.ids,
            part.job,
            part.goal,
            part.post,
            _route(appreciation, group, part),
            main=part.job == "attack" and part.goal in main,
            orders=group.duty.in_short,
        )
        for group, part in option.allotment.items()
    ]
    name, reason = plan_in_words(appreciation, *option)
    plan = Plan(
        picture.knowledge.turn,
        option.scheme,
        name,
        reason,
        tuple(assignments),
        made=picture.turn,
        not_before=option.forecast.not_before,
        held=held,
        once_held=held,
        strength=round(sum(unit.value for unit in picture.units)),
    )
    return conduct(appreciation, _carried_on(plan, previous) if previous else plan, list(option.allotment))


def _carried_on(plan: Plan, previous: Plan) -> Plan:
    """A new plan, with what is remembered from the last. An attack that has gone in is not called back to form up."""
    attacked = {part.goal for part in plan.assignments if part.job == "attack"}
    is_same = _is_same_idea(plan.scheme, previous.scheme)
    is_new_axis = plan.scheme.manner.endswith("flank") and not is_same
    return replace(
        plan,
        made=previous.made if is_same else plan.made,
        launched=() if is_new_axis else tuple((cell, turn) for cell, turn in previous.launched if cell in attacked),
        once_held=tuple(dict.fromkeys(previous.once_held + plan.held)),
        stopped=previous.stopped,
        insisted=previous.insisted and is_same,
    )


def _is_stopped(appreciation: Appreciation, plan: Plan) -> bool:
    """Whether the main attack has had time to get there and to win, and has not."""
    if not plan.scheme.targets:
        return False
    main = plan.scheme.targets[0]
    launched = dict(plan.launched).get(main)
    point = appreciation.stakes.points.get(main)
    if launched is None or point is None or point.holder != "enemy":
        return False
    return appreciation.picture.turn - max(launched, plan.made) > appreciation.doctrine.patience


def _has_open_flank(appreciation: Appreciation, groups: Sequence[Group]) -> bool:
    for cell in appreciation.stakes.held:
        near = sum(group.defence for group in groups if appreciation.ground.distance(group.cell, cell) <= _NEAR)
        if appreciation.opposition.pressing(cell).attack > _OPEN_FLANK * near:
            return True
    return False


def _is_spent(appreciation: Appreciation, plan: Plan) -> bool:
    """Whether a plan has nothing left to do, or has lost all that it was defending."""
    stakes = appreciation.stakes
    if plan.scheme.targets:
        return not any(target in stakes.wanted for target in plan.scheme.targets)
    return bool(plan.held) and not stakes.is_winning and set(plan.held) != set(stakes.held)


def _has_something_happened(appreciation: Appreciation, plan: Plan) -> bool:
    picture = appreciation.picture
    return (
        set(plan.held) != set(appreciation.stakes.held)
        or any(target not in appreciation.stakes.wanted for target in plan.scheme.targets)
        or sum(unit.value for unit in picture.units) < _HEAVY_LOSSES * plan.strength
    )


def _is_in_danger(appreciation: Appreciation, plan: Plan, groups: Sequence[Group]) -> bool:
    """Whether time is short, a defence is losing or a flank is open."""
    turns_left = appreciation.picture.last_turn - appreciation.picture.turn
    is_losing_defence = not plan.scheme.targets and not appreciation.stakes.is_winning
    return turns_left < _LAST_CALL or is_losing_defence or _has_open_flank(appreciation, groups)


def _is_review_turn(picture: Picture) -> bool:
    """Whether it is a turn in which he weighs other plans unforced. The count is from the end, to leave time to act."""
    return (picture.last_turn - picture.turn + 1) % picture.doctrine.review_interval == 0


def _choose(appreciation: Appreciation, previous: Plan | None, insist: Scheme | None, most: int) -> Plan:
    """The best of so many plans, beginning with the one that is insisted on or in force."""
    doctrine = appreciation.doctrine
    kept = insist or (previous.scheme if previous else None)
    is_insisted = insist is not None or (previous is not None and previous.insisted)
    stopped = previous.stopped if previous else ()

    def merit(option: _Option) -> float:
        prospects = option.forecast.prospects - _STOPPED * stopped.count(option.scheme.id)
        if kept and _is_same_idea(option.scheme, kept):
            prospects += _INSISTED if is_insisted else doctrine.steadiness
        return prospects

    best = max(_options(appreciation, fresh_groups(appreciation.picture), kept, most), key=merit)
    plan = _plan_from(appreciation, best, previous)
    return replace(plan, insisted=True) if insist and _is_same_idea(best.scheme, insist) else plan


def review(picture: Picture, previous: Plan | None, insist: Scheme | None = None) -> Plan:
    """The plan for this turn. The first of a game follows the scheme that is insisted on, if it can."""
    appreciation = Appreciation(picture)
    most = picture.doctrine.plans_weighed
    if previous is None:
        return _choose(appreciation, None, insist, most)
    if _is_spent(appreciation, previous):
        return _choose(appreciation, previous, None, most)
    replans = picture.doctrine.replans
    if replans and _is_stopped(appreciation, previous):
        stopped = *previous.stopped, previous.scheme.id
        given_up = replace(previous, stopped=stopped, made=picture.turn, insisted=False)
        return _choose(appreciation, given_up, None, most)
    is_review_turn = _is_review_turn(picture)
    groups = None if replans and _has_something_happened(appreciation, previous) else groups_in(picture, previous)
    if groups is None:
        # Between reviews he keeps his scheme, and only shares its jobs out again.
        return _choose(appreciation, previous, None, most if is_review_turn else 1)
    if replans and is_review_turn and _is_in_danger(appreciation, previous, [group for group in groups if group]):
        return _choose(appreciation, previous, None, most)
    return conduct(appreciation, previous, groups)


def weigh_plans(picture: Picture) -> list[WeighedPlan]:
    """Every plan that really differs from the others, the best first."""
    appreciation = Appreciation(picture)
    groups = fresh_groups(picture)
    options = _options(appreciation, groups, None, most=len(candidates(appreciation, groups)))
    options.sort(key=lambda option: -option.forecast.prospects)
    return [WeighedPlan(_plan_from(appreciation, option, None), option.forecast.prospects) for option in options]
