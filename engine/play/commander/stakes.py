"""What is at stake for a side, read from the scenario's goals, and how well any position would do for it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from engine.model.victory import Goal, Hold, Line
from engine.model.words import mid_sentence
from engine.play.commander.picture import KeyPoint, Picture
from engine.play.victory.lines import shortest_way

HELD_NOW = {"own": 1.0, "nobody": 0.5, "enemy": 0.0}
"""How much of a key point the side has, by who holds it."""

_MOST_POINTS = 16
"""He plans for no more than this many: those that are worth most for their distance."""
_PROGRESS = 0.3
"""The part of a goal's weight that is earned point by point, rather than by meeting it."""
_POINTS_BESIDE_GOALS = 0.25
"""What a lead counts for if no goal asks for one. Losses still weaken a side."""
_CHANCE = 0.25
"""About how far chance moves the lead, as a share of the side's force."""
_HUNT = 0.1
"""What finding the enemy is worth when there is nothing else to fight for, as a share of the side's force."""
_LOSSES = 0.3
"""What losing, or destroying, as much as a goal names counts for."""
_BLOCKING_SHARE = 0.6
"""How far along the enemy's way to his exit it is blocked."""
_LINE_POSTS = 2
_LINE_CUT = 1
"""An enemy within this many hexes of a line has cut it."""


class Requirement(NamedTuple):
    """So many of some places that the side must have, for one goal to go its way."""

    cells: tuple[int, ...]
    needed: int


def _chance_of_at_least(needed: int, chances: Sequence[float]) -> float:
    of_exactly = [1.0]
    for chance in chances:
        without = [share * (1 - chance) for share in of_exactly]
        with_it = [share * chance for share in of_exactly]
        of_exactly = [missed + got for missed, got in zip([*without, 0.0], [0.0, *with_it], strict=True)]
    return sum(of_exactly[needed:])


class Stakes:
    """The key points with those that the goals add, and the one judge of a position."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self._own_value = sum(unit.value for unit in picture.units) or 1
        self._all = {point.cell: point for point in picture.points}
        self._deadlines: dict[int, int] = {}
        self._requirements: list[Requirement] = []
        self.hunted: int | None = None
        """The key point that stands only for where the enemy is, if there is one."""
        self._own_losses = 0.0
        self._enemy_losses = 0.0
        goals = picture.knowledge.open_goals
        has_only_goals = bool(picture.knowledge.goals) and not any(goal.aim.lead for goal in goals)
        self._lead_weight = _POINTS_BESIDE_GOALS if has_only_goals else 1.0
        self._lead_needed = self._deciding_lead(goals)
        for goal in goals:
            self._read(goal)
        if not self._all:
            self._seek_enemy()
        self._all_worth = sum(point.worth for point in self._all.values())
        self._importances = {cell: self._importance(cell) for cell in self._all}
        self.points = self._foremost()
        """The key points that are planned for, by cell."""
        self.held = [cell for cell, point in self.points.items() if point.holder == "own"]
        self.wanted = [cell for cell, point in self.points.items() if point.holder != "own"]

    def _deciding_lead(self, goals: Sequence[Goal]) -> float:
        """The lead at which the goals that ask for one turn from the enemy's favour to the side's."""
        is_own = self._picture.knowledge.is_own
        own = [goal.aim.lead.margin for goal in goals if goal.aim.lead and is_own(goal)]
        enemys = [goal.aim.lead.margin for goal in goals if goal.aim.lead and not is_own(goal)]
        limits = sorted(own)[:1] + [-margin for margin in sorted(enemys)[:1]]
        return sum(limits) / len(limits) if limits else 0

    def _read(self, goal: Goal) -> None:
        aim = goal.aim
        is_own = self._picture.knowledge.is_own(goal)
        if aim.hold:
            self._read_hold(aim.hold, is_own)
        elif aim.line:
            self._read_line(aim.line, is_own)
        elif aim.leaving and not is_own:
            self._block_exit(goal)
        elif aim.destroy or aim.preserve or aim.losses:
            are_own_losses = is_own != bool(aim.destroy)
            if are_own_losses:
                self._own_losses += _LOSSES
            else:
                self._enemy_losses += _LOSSES
            if aim.destroy and is_own and not self._picture.points:
                self._seek_enemy(needed=True)

    def _read_hold(self, hold: Hold, is_own: bool) -> None:
        cells = tuple(point.cell for point in self._picture.points if point.objective in hold.objectives)
        if not cells:
            return
        # The enemy is denied so many of them by holding all the rest, and one more.
        needed = hold.needed if is_own else len(hold.objectives) - hold.needed + 1
        self._requirements.append(Requirement(cells, min(max(needed, 1), len(cells))))
        if hold.when in ("at_turn", "by_turn", "until_turn"):
            deadline = hold.turn
        elif hold.when == "for_turns" and is_own:
            deadline = self._picture.last_turn - hold.turn + 1
        else:
            deadline = self._picture.last_turn
        if deadline >= self._picture.turn:
            for cell in cells:
                self._deadlines[cell] = min(self._deadlines.get(cell, self._picture.last_turn), deadline)

    def _add(self, cell: int, name: str, is_held: bool, worth: float = 0) -> int:
        self._all.setdefault(cell, KeyPoint(cell, name, worth, "own" if is_held else "enemy"))
        return cell

    def _read_line(self, line: Line, is_own: bool) -> None:
        """A line is kept open at a few places along it and wherever the enemy is on it, and cut where it is nearest."""
        picture = self._picture
        distance = picture.ground.distance
        way = shortest_way(picture.knowledge.board, line)
        if not way or not picture.units:
            return
        if not is_own:
            nearest = min(way, key=lambda cell: distance(cell, picture.home))
            is_cut = any(distance(unit.cell, nearest) <= _LINE_CUT for unit in picture.units)
            self._requirements.append(Requirement((self._add(nearest, "the enemy's line", is_cut),), 1))
            return
        cutting = [unit.cell for unit in picture.enemies if any(distance(unit.cell, cell) <= _LINE_CUT for cell in way)]
        cells = [self._add(cell, "the break in the line", is_held=False) for cell in cutting[:_LINE_POSTS]]
        for post in range(1, _LINE_POSTS + 1):
            cells.append(self._add(way[len(way) * post // (_LINE_POSTS + 1)], "the line", is_held=True))
        self._requirements.append(Requirement(tuple(cells), len(cells)))

    def _block_exit(self, goal: Goal) -> None:
        """The enemy's way out is a place to be held, between him and his nearest exit."""
        picture = self._picture
        ground = picture.ground
        start = self._enemy_middle()
        exits = [cell for cell in sorted(picture.knowledge.exit_cells(goal)) if ground.passable[ground.place(cell)]]
        if not exits:
            return
        nearest = min(exits, key=lambda cell: ground.cost(picture.survey.usual_kind, cell, start))
        way = ground.way(start, nearest) or [nearest]
        block = picture.areas.middle_of(way[int(len(way) * _BLOCKING_SHARE)])
        is_ours = ground.distance(block, picture.home) <= ground.distance(block, picture.enemy_home)
        self._requirements.append(Requirement((self._add(block, "the enemy's way out", is_ours),), 1))

    def _enemy_middle(self) -> int:
        """The middle of the area in which most of the enemy is known to be or, failing that, should be looked for."""
        picture = self._picture
        by_area: dict[int, float] = {}
        for unit in picture.enemies:
            middle = picture.areas.middle_of(unit.cell)
            by_area[middle] = by_area.get(middle, 0) + unit.value
        return max(by_area, key=by_area.__getitem__, default=picture.enemy_home)

    def _seek_enemy(self, needed: bool = False) -> None:
        cell = self._add(self._enemy_middle(), "the enemy", is_held=False, worth=_HUNT * self._own_value)
        self.hunted = cell
        if needed:
            self._requirements.append(Requirement((cell,), 1))

    def importance(self, cell: int) -> float:
        """Roughly what a key point counts for, to rank it by."""
        return self._importances[cell]

    def _importance(self, cell: int) -> float:
        named = sum(1 / len(cells) for cells, _ in self._requirements if cell in cells)
        # Beside goals, all the points together count for no more than the lead does.
        whole = self._own_value if self._lead_weight == 1 else max(self._own_value, self._all_worth)
        return named + self._lead_weight * self._all[cell].worth / whole

    def _foremost(self) -> dict[int, KeyPoint]:
        points = {cell: point for cell, point in self._all.items() if self.importance(cell) > 0} or self._all
        if len(points) <= _MOST_POINTS:
            return points
        picture = self._picture
        ground = picture.ground
        own = {picture.areas.middle_of(unit.cell) for unit in picture.units} or {picture.home}
        hostile = {picture.areas.middle_of(unit.cell) for unit in picture.enemies} or {picture.enemy_home}

        def urgency(cell: int) -> float:
            takers = hostile if points[cell].holder == "own" else own
            return self.importance(cell) / (1 + min(ground.distance(cell, taker) for taker in takers))

        kept = set(sorted(points, key=urgency, reverse=True)[:_MOST_POINTS])
        return {cell: point for cell, point in points.items() if cell in kept}

    def turns_left(self, cell: int) -> int:
        """The turns, this one among them, within which a place must be taken, or for which it must be held."""
        return self._deadlines.get(cell, self._picture.last_turn) - self._picture.turn + 1

    def name(self, cell: int) -> str:
        """What to call a place, in the middle of a sentence."""
        return mid_sentence(self._all[cell].name) if cell in self._all else "its waypoint"

    @property
    def caution(self) -> float:
        """How much the goals make the side's losses matter, beside the enemy's."""
        return (1 + self._own_losses) / (1 + self._enemy_losses)

    @cached_property
    def is_winning(self) -> bool:
        """Whether the side would do better than the enemy, if nothing changed."""
        return self.prospects({}, 0, 0) > 0

    def prospects(self, chances: Mapping[int, float], own_loss: float, enemy_loss: float) -> float:
        """How well a position would do, with 0 for even.

        `chances` are those of having each place at the end. Any that is left out stays as it is.
        """
        lead = self._picture.lead - self._lead_needed + enemy_loss - own_loss
        doubt = _CHANCE * self._own_value * _CHANCE * self._own_value
        for cell, chance in chances.items():
            point = self._all[cell]
            lead += point.worth * (chance - HELD_NOW[point.holder])
            doubt += point.worth * point.worth * chance * (1 - chance)
        # It levels off as a lead becomes safe, so a side that is ahead shuns risk and one that is behind seeks it.
        total = self._lead_weight * lead / sqrt(doubt + lead * lead)
        for cells, needed in self._requirements:
            each = [chances.get(cell, HELD_NOW[self._all[cell].holder]) for cell in cells]
            met = (1 - _PROGRESS) * _chance_of_at_least(needed, each) + _PROGRESS * sum(each) / len(each)
            total += (2 * met - 1) / sqrt(len(self._requirements))
        return total + (self._enemy_losses * enemy_loss - self._own_losses * own_loss) / self._own_value
