"""Dividing a seat's formations into the groups that are given tasks, and what the designer has ordered each to do."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.play.commander.picture import KnownUnit, Picture
from engine.play.commander.plan import Job, Plan

NEAR_A_POINT = 1
"""A waypoint within this many hexes of a key point means that point."""
_MOST_GROUPS = 60
"""A larger force has larger groups, though none holds units of two formations."""


class Duty(NamedTuple):
    """What a group is bound to do, whatever the plan."""

    job: Job | None = None
    """None if it is the commander's to use."""
    waypoints: tuple[int, ...] = ()
    """The cells that it has still to visit, in order. A defence's last is its position."""
    attacks: bool = False
    """Whether it has been told to attack, so that it goes on to the defence only once the side is winning."""

    @property
    def in_short(self) -> str:
        return " ".join([self.job, *map(str, self.waypoints)]) if self.job else ""


def _is_yet_to_be_taken(picture: Picture, waypoint: int) -> bool:
    near = [point for point in picture.points if picture.ground.distance(point.cell, waypoint) <= NEAR_A_POINT]
    return bool(near) and all(point.holder != "own" for point in near)


def formation_duty(picture: Picture, formation: str) -> Duty:
    """What the designer's orders, and the scenario's constraints, bind a formation to."""
    orders = picture.knowledge.designers_orders(formation)
    if orders.is_held or orders.stance == "stay":
        return Duty("stay")
    if orders.stance == "attack":
        # A waypoint counts as reached from the next hex, but an attack on a key point is not over until that is taken.
        ahead = orders.ahead or tuple(cell for cell in orders.last if _is_yet_to_be_taken(picture, cell))
        if picture.doctrine.holds_a_front and orders.ahead:
            # A city that is left behind the front is never taken at all.
            ahead = (*(cell for cell in orders.passed[-1:] if _is_yet_to_be_taken(picture, cell)), *ahead)
        return Duty("march" if ahead else None, ahead, attacks=True)
    if orders.stance == "defend":
        return Duty("guard", orders.ahead or orders.last)
    if orders.stance == "support":
        return Duty("support", orders.last)
    return Duty("hunt") if orders.stance == "hunt" else Duty()


class Group:
    """Some units of one formation, which share a role and a duty."""

    def __init__(self, picture: Picture, units: Sequence[KnownUnit], duty: Duty) -> None:
        self.units = units
        self.duty = duty
        self.ids = tuple([unit.id for unit in units])
        self.formation = units[0].formation
        self.role = units[0].role
        self.attack = sum([unit.attack for unit in units])
        self.defence = sum([unit.defence for unit in units])
        self.value = sum([unit.value for unit in units])
        slowest = min(units, key=lambda unit: unit.pace)
        self.kind = slowest.kind
        self.pace = slowest.pace
        self.cell = _innermost(picture, units)
        self.strength = (self.attack + self.defence) / 2
        self._turns: dict[int, float] = {}

    def turns_to(self, picture: Picture, cell: int) -> float:
        if cell not in self._turns:
            self._turns[cell] = picture.turns(self.kind, self.pace, self.cell, cell)
        return self._turns[cell]


def strength_of(groups: Iterable[Group]) -> float:
    return sum([group.strength for group in groups])


def _innermost(picture: Picture, units: Sequence[KnownUnit]) -> int:
    """The cell of the unit that stands nearest to the middle of them all."""
    cells = [unit.cell for unit in units]
    if len(cells) <= 2:
        return cells[0]
    ground = picture.ground
    middle = ground.cell_near(ground.middle(cells))
    return min(cells, key=lambda cell: ground.distance(cell, middle))


def _duties(picture: Picture) -> dict[str, Duty]:
    """Each unit's duty. A goal that takes it off the map outranks any order but to stay."""
    formations = dict.fromkeys(unit.formation for unit in picture.units)
    by_formation = {formation: formation_duty(picture, formation) for formation in formations}
    duties = {}
    for unit in picture.units:
        duty = by_formation[unit.formation]
        duties[unit.id] = Duty("exit") if unit.exit is not None and duty.job != "stay" else duty
    return duties


def fresh_groups(picture: Picture) -> list[Group]:
    """Divide the seat's units. The first in each key point is a group of its own, so that the rest can go on."""
    duties = _duties(picture)
    unguarded = {point.cell for point in picture.points if point.holder == "own"}
    alike: dict[tuple[object, ...], list[KnownUnit]] = {}
    for unit in picture.units:
        post = unit.cell if unit.cell in unguarded and unit.role == "line" else None
        unguarded.discard(post)
        alike.setdefault((unit.formation, unit.role, duties[unit.id], post), []).append(unit)
    size = max(picture.doctrine.group_size, len(picture.units) // _MOST_GROUPS)
    return [
        Group(picture, units[first : first + size], duties[units[0].id])
        for units in alike.values()
        for first in range(0, len(units), size)
    ]


def groups_in(picture: Picture, plan: Plan) -> list[Group | None] | None:
    """What is left of each of a plan's groups. None if the plan no longer covers every unit and its orders."""
    duties = _duties(picture)
    left = {unit.id: unit for unit in picture.units}
    groups: list[Group | None] = []
    for assignment in plan.assignments:
        units = [left.pop(id) for id in assignment.units if id in left]
        if any(duty.in_short != assignment.orders for duty in {duties[unit.id] for unit in units}):
            return None
        groups.append(Group(picture, units, duties[units[0].id]) if units else None)
    return None if left else groups
