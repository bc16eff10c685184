"""Writing the commander's plans into a scenario, as ordinary orders that the designer can edit."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from engine.edit.edits import Edit, SetPart, put, together
from engine.grid.hexes import Hex
from engine.model.records import Formation, Orders
from engine.model.scenario import Scenario
from engine.play.commander.plan import Assignment, Plan
from engine.play.ruleset import Ruleset

_APPROACH_TURNS = 2
"""An attack that waits sets out this long before it is to go in. Its reserve sets out this long after it."""
_THERE = 1
"""A unit that starts within this many hexes of its post is at it."""


def _leading_part(parts: Sequence[Assignment]) -> Assignment:
    """What most of a formation's fighting units are to do. Of two equal shares, the main effort's counts."""
    fighting = [part for part in parts if part.job != "support"] or parts
    units = Counter[tuple[str, int]]()
    for part in fighting:
        units[part.job, part.goal] += len(part.units)
    return max(fighting, key=lambda part: (units[part.job, part.goal], part.main, len(part.units)))


def _task(part: Assignment, plan: Plan, stances: Container[str]) -> tuple[str, Sequence[int]]:
    """The stance and the waypoints that come nearest to an assignment."""
    is_attack = part.goal in plan.scheme.targets
    match part.job:
        case "attack" if part.task == "march":
            return "attack", (*part.route, part.post, part.goal)
        case "attack" | "march" | "exit":
            return "attack", (*part.route, part.goal)
        case "reserve" | "pin" if is_attack:
            return "attack", (part.post, part.goal)
        case "support" if "support" in stances:
            return "support", (part.goal,)
        case "support":
            return "attack" if is_attack else "defend", (part.goal,)
        case "hunt":
            return "hunt" if "hunt" in stances else "attack", ()
        case "front":
            return "defend", (part.place,)
        case _:
            return "defend", (*part.route, part.post)


def _is_in_position(scenario: Scenario, parts: Sequence[Assignment]) -> bool:
    """Whether most of a formation's fighting units start at their posts, however scattered those are."""
    grid = scenario.board.grid
    there = []
    for part in parts:
        if part.job == "support":
            continue
        posts = [grid.hex(cell) for cell in part.sector or (part.post,)]
        for id in part.units:
            start = scenario.units[id].at if id in scenario.units else None
            there.append(start is not None and any(grid.distance(start, post) <= _THERE for post in posts))
    return sum(there) > len(there) / 2


def _orders(ruleset: Ruleset, scenario: Scenario, parts: Sequence[Assignment], plan: Plan) -> Orders:
    """The orders for a formation, given its assignments."""
    part = _leading_part(parts)
    stance, cells = _task(part, plan, ruleset.schema.stances)
    if stance == "defend" and _is_in_position(scenario, parts):
        # A waypoint would gather them all in one place.
        return Orders(stance=stance)
    sets_out = 1
    if stance == "attack" and part.goal in plan.scheme.targets:
        sets_out = max(plan.not_before - _APPROACH_TURNS, 1)
        if part.job == "reserve":
            sets_out += _APPROACH_TURNS
    waypoints = tuple(map(scenario.board.grid.hex, dict.fromkeys(cells)))
    return Orders(stance=stance, waypoints=waypoints, hold_until=sets_out)


def _exits(ruleset: Ruleset, scenario: Scenario) -> set[Hex]:
    return {flag.at for flag in ruleset.staff(scenario).flags() if flag.exit}


def _ends_at(formation: Formation, hexes: set[Hex]) -> bool:
    orders = formation.orders
    return orders.stance == "attack" and not hexes.isdisjoint(orders.waypoints[-1:])


def _with(scenario: Scenario, formations: Iterable[Formation]) -> Scenario:
    changed = scenario.copy()
    put("formations", *formations).apply(changed)
    return changed


def ordered_formations(ruleset: Ruleset, scenario: Scenario, plans: Iterable[Plan]) -> list[Formation]:
    """The formations to which some opening plans give new orders, each with the task that most of its units have.

    Left out are those that a plan cannot use: reinforcements, fixed formations, and any whose orders it obeyed.
    Under some rules an attack that ends at an objective on the map's edge makes an exit. None is made or lost.
    """
    exits = _exits(ruleset, scenario)
    ordered = []
    for plan in plans:
        parts: dict[str, list[Assignment]] = {}
        for part in plan.assignments:
            if part.job == "exit" or not part.orders:
                parts.setdefault(part.formation, []).append(part)
        for id, own_parts in parts.items():
            formation = scenario.formations[id]
            if not _ends_at(formation, exits):
                ordered.append(formation.but(orders=_orders(ruleset, scenario, own_parts, plan)))
    new_exits = _exits(ruleset, _with(scenario, ordered)) - exits
    return [_stopping_short(formation) if _ends_at(formation, new_exits) else formation for formation in ordered]


def _stopping_short(formation: Formation) -> Formation:
    """A formation without its last waypoint. An attack goes on to the nearest objective in any case."""
    return formation.but(orders=formation.orders.but(waypoints=formation.orders.waypoints[:-1]))


def plans_as_orders(ruleset: Ruleset, scenario: Scenario, plans: Iterable[Plan]) -> Edit:
    """An edit that gives the `ordered_formations` their orders. A length that follows from the orders is kept."""
    formations = ordered_formations(ruleset, scenario, plans)
    edits: list[Edit] = [put("formations", *formations)]
    length = ruleset.staff(scenario).length()
    if ruleset.staff(_with(scenario, formations)).length() != length:
        edits.append(SetPart("about", scenario.about.but(turns=length)))
    return together(edits)
