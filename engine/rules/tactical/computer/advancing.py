"""The behaviour that chooses where to move."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from engine.grid.hexes import Floats, Ints, axial_length
from engine.grid.paths import Spread
from engine.play.orders import IllegalOrder
from engine.rules.tactical.computer.appraisal import Appraisal, Proposal
from engine.rules.tactical.computer.ground import FURTHEST, exchange, remaining
from engine.rules.tactical.orders import Move

_LEAST_GAIN = 0.004
"""The gain for which a unit bothers to move, as a share of its value."""
_APPROACH = 0.6
"""The share of the game in which an attack means to reach its goal."""
_LAST_WAIT = 0.85
"""The share of the game after which it waits for nothing."""
_PER_STEP = 0.3
"""About the share of a turn's fire that one step draws."""
_COMPANY = 16
_OPEN_HEX = 3
_NOTHING: Floats = np.zeros(0)


def advance(unit: Appraisal) -> Iterator[Proposal]:
    """First judge the ways over the bare map, which are kept. If the best is in fact blocked, judge the true ones."""
    troop, field = unit.troop, unit.field
    if not unit.task.mobile or troop.is_stuck:
        return
    if not field.settings.written_orders:
        with suppress(IllegalOrder):
            yield from _Choice(unit, field.terrain.spread(troop.mover.mobility, troop.cell, troop.mover.speed)).best()
            return
    with suppress(IllegalOrder):
        yield from _Choice(unit, unit.view.planner.router(troop).exact_spread()).best()


class _Choice:
    """The hexes within a unit's reach, its own first, each with what it is worth to end the move there."""

    def __init__(self, unit: Appraisal, ways: Spread) -> None:
        self._unit, troop = unit, unit.troop
        count = int(ways.costs.searchsorted(troop.points, "right"))
        self._cells, self._costs, self._before = ways.cells[:count], ways.costs[:count], ways.before[:count]
        self._places: list[int] = self._cells.tolist()
        if troop.fresh and any(
            cell not in self._places for cell, _ in unit.field.steps(troop.mover.mobility)(troop.cell)
        ):
            steep = [cell for cell in unit.view.planner.router(troop).first_steps() if cell not in self._places]
            self._places += steep
            self._cells = np.array(self._places)
            self._costs = np.array(self._costs.tolist() + [troop.points] * len(steep))
            self._before = np.array(self._before.tolist() + [0] * len(steep))
        self._danger = self._shots = self._progress = _NOTHING

    def _marching(self) -> Floats:
        """A turn's march is worth more as the time to spare runs out.

        An attack goes by bounds, to keep together, and carries its infantry no nearer than where it will dismount.
        """
        unit, troop, view = self._unit, self._unit.troop, self._unit.view
        to_go, pace = remaining(unit.field, troop, unit.task, self._cells), max(troop.mover.speed, _OPEN_HEX)
        spare = view.last_turn - view.turn - int(to_go[0]) / pace
        urgency = unit.skill.haste + unit.skill.deadline * min(max(1 - spare / unit.skill.spare, 0), 1)
        if unit.skill.reckoning and unit.gaps and (lead := view.lead):
            urgency *= 1 + unit.skill.reckoning if lead < 0 else 1 / (1 + unit.skill.reckoning)
        progress = to_go[0] - to_go
        if unit.skill.bound and unit.is_attacking:
            in_hand = max(view.last_turn * _APPROACH - view.turn, 0) + 1
            pace = min(pace, max(round(unit.skill.bound), int(to_go[0] / in_hand)))
            left = max(pace - (troop.allowance - troop.points), 0)
            progress = np.minimum(progress, left) - np.maximum(progress - left - _OPEN_HEX, 0)
            if troop.mounted and unit.task.goal in view.strongholds:
                gaps = axial_length(*(axis.take(self._cells) - axis[unit.task.goal] for axis in unit.field.lines.axial))
                progress = progress * (gaps >= unit.fighting_range)
        worth: Floats = progress * (troop.value * urgency / pace)
        return worth

    def _fighting(self, cover: Ints) -> Floats | None:
        """Reverse slopes and flanks come into it by themselves, through the lines of sight and the armour."""
        unit, troop, skill, distance = self._unit, self._unit.troop, self._unit.skill, self._unit.field.distance
        reach, watch = min(troop.points, FURTHEST // 2), unit.field.unaided_radius * bool(skill.shyness)
        near = [
            one for one, gap in unit.gaps.items() if gap <= reach + max(one.direct_range, troop.direct_range, watch)
        ]
        known = len(near)
        if skill.memory:
            near += [
                one
                for one in unit.view.picture.lost_contacts
                if distance(troop.cell, one.cell) <= reach + one.direct_range
            ]
        if not near or not skill.caution:
            return None
        count, cells, weights = (
            len(self._cells),
            self._cells,
            np.array([1] * known + [skill.memory] * (len(near) - known)),
        )
        if skill.company:
            gaps = unit.field.lines.distances(troop.cell, unit.view.friends)
            friends = [one.cell for one, gap in gaps.items() if one is not troop and not one.hidden and gap <= _COMPANY]
            cells = np.array(self._places + friends)
        losses, gains, watched = exchange(unit.field, troop, near, cells)
        own = losses[:, :count]
        if skill.company:
            own = own * own / (own + skill.company * losses[:, count:].sum(axis=1)[:, None] + 1e-9)
        self._danger = danger = np.minimum((weights[:, None] * own).sum(axis=0), troop.value) * (1 - cover / 100)
        if unit.is_attacking:
            danger = danger * (1 + skill.patience * max(1 - unit.view.turn / (unit.view.last_turn * _LAST_WAIT), 0))
        self._shots = gains[: known or None, :count].max(axis=0) * bool(known and troop.armed())
        left = (troop.points - self._costs) * (skill.snap / troop.mover.speed)
        left[0] = 0
        worth: Floats = (
            self._shots * (left + skill.outlook * (unit.view.turn < unit.view.last_turn)) - skill.caution * danger
        )
        if skill.shyness and not troop.flying:
            plate = max(armour.side, 1) if (armour := troop.fighting[0][0].armour) else 1
            worth -= watched[:, :count].max(axis=0) * (skill.shyness * troop.value / plate)
        if skill.wariness:
            worth -= skill.wariness * np.minimum(self._along_the_way(danger) * _PER_STEP, troop.value)
        return worth

    def _along_the_way(self, figures: Floats) -> Floats:
        """For each hex, the sum over the last sixteen that are passed on the way to it."""
        above, total = self._before, figures.copy()
        total[0] = 0
        for _ in range(4):
            total, above = total + total.take(above), above.take(above)
        return total

    def _mines(self) -> Floats:
        """What the minefields on the way to each hex would cost."""
        field = self._unit.field
        mined = np.array([float("mines" in field.footing(cell).works) for cell in self._places])
        return self._along_the_way(mined) * (self._unit.troop.value * field.settings.engineering.mine_kill / 100)

    def _worths(self) -> Floats:
        unit, troop, terrain = self._unit, self._unit.troop, self._unit.field.terrain
        cover, self._progress = terrain.columns["cover"].take(self._cells), self._marching()
        worth: Floats = self._progress + cover * (troop.value * unit.skill.cover / 20)
        if (fighting := self._fighting(cover)) is not None:
            worth += fighting
        if terrain.has_mines and not troop.flying:
            worth -= self._mines()
        for cell in unit.view.objectives if unit.task.seizes else ():
            if cell in self._places and cell != troop.cell:
                worth[self._places.index(cell)] += unit.prize(cell)
        worth[0] -= unit.skill.crowding * troop.value * (len(unit.view.stack(troop.cell)) - 1)
        if troop.damage:
            worth[0] += sum(unit.view.worth_of(vehicle.kit) for vehicle in troop.stranded) * 0.5
        return worth

    def _reason(self, place: int) -> str:
        if self._unit.task.seizes and self._unit.prize(self._places[place]):
            return "It seizes an objective."
        if len(self._danger) and self._shots[place] > self._shots[0] * 1.2:
            return "It moves to where it has a better shot."
        if self._progress[place] <= 0:
            return (
                "It gets out of the enemy's fire."
                if len(self._danger) and self._danger[0]
                else "It takes better cover."
            )
        return self._unit.task.reason

    def _is_open(self, place: int) -> bool:
        troop, planner, cell = self._unit.troop, self._unit.view.planner, self._places[place]
        if self._before[place] and not planner.router(troop).within_reach(cell):
            return False
        return planner.move(troop, planner.field.grid.hex(cell)).steps[-1][0] == cell

    def best(self) -> Iterator[Proposal]:
        """Raises `IllegalOrder` if the best hex cannot in fact be reached."""
        view, troop = self._unit.view, self._unit.troop
        if len(self._places) == 1:
            return
        worth, crowded = self._worths(), set[int]()
        enough = float(worth[0]) + _LEAST_GAIN * troop.value
        while (gain := float(worth[place := int(worth.argmax())]) - enough) > 0:
            cell = self._places[place]
            if cell in view.barred:
                worth[place] = -np.inf
            elif cell not in crowded and (stack := view.stack(cell)):
                worth[place] -= self._unit.skill.crowding * troop.value * len(stack)
                crowded.add(cell)
            elif self._is_open(place):
                to = view.field.grid.hex(cell)
                yield gain, Move(unit=troop.id, to=to, abandon=bool(troop.damage), reason=self._reason(place))
                return
            else:
                raise IllegalOrder
