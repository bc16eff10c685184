"""The behaviour that chooses where to move."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from engine.grid.hexes import Floats
from engine.play.orders import IllegalOrder
from engine.rules.tactical.ai.appraisal import Appraisal, Proposal
from engine.rules.tactical.ai.ground import FURTHEST, Exchange, squares
from engine.rules.tactical.ai.reach import OPEN_HEX, Reach, bare_reach
from engine.rules.tactical.schema.orders import Move
from engine.rules.tactical.state.units import TacticalUnit

_LEAST_GAIN = 0.004
"""The gain for which a unit bothers to move, as a share of its value."""
_APPROACH = 0.6
"""The share of the game in which an attack means to reach its goal."""
_LAST_WAIT = 0.85
"""The share of the game after which it waits for nothing."""
_PER_STEP = 0.3
"""About the share of a turn's fire that one step draws."""
_COMPANY = 16
_NOTHING: Floats = np.zeros(0)


def advance(unit: Appraisal) -> Iterator[Proposal]:
    """First judge the ways over the bare map, which are kept. If the best is in fact blocked, judge the true ones."""
    troop = unit.unit
    field = unit.field
    undisturbed = troop.moved and not (troop.volleys or troop.shot_at or unit.skill.second_thoughts)
    if not unit.task.mobile or troop.is_stuck or undisturbed:
        return
    if not field.settings.written_orders:
        with suppress(IllegalOrder):
            yield from _Choice(unit, bare_reach(field, troop)).best()
            return
    router = unit.view.planner.router(troop)
    steps = router.first_steps() if troop.fresh else ()
    with suppress(IllegalOrder):
        yield from _Choice(
            unit, Reach(field.map_cache, troop.mover.mobility, router.exact_spread(), troop.points, steps)
        ).best()


class _Choice:
    """What it is worth to end a unit's move in each hex within its reach."""

    def __init__(self, unit: Appraisal, reach: Reach) -> None:
        self._unit = unit
        self._reach = reach
        self._places = reach.places
        self._danger = self._shots = self._progress = _NOTHING

    def _marching(self) -> Floats:
        """A turn's march is worth more as the time to spare runs out.

        An attack goes by bounds, to keep together, and carries its infantry no nearer than where it will dismount.
        """
        unit = self._unit
        troop = self._unit.unit
        view = self._unit.view
        skill = self._unit.skill
        to_go, progress = self._reach.march(unit.task.goal, unit.task.slack)
        pace = max(troop.mover.speed, OPEN_HEX)
        spare = view.last_turn - view.turn - to_go / pace
        urgency = skill.haste + (skill.deadline * min(1 - spare / skill.spare, 1) if spare < skill.spare else 0)
        if skill.reckoning and unit.gaps and (lead := view.lead):
            urgency *= 1 + skill.reckoning if lead < 0 else 1 / (1 + skill.reckoning)
        if skill.bound and unit.is_attacking:
            in_hand = max(view.last_turn * _APPROACH - view.turn, 0) + 1
            pace = min(pace, max(round(skill.bound), int(to_go / in_hand)))
            left = max(pace - (troop.allowance - troop.points), 0)
            progress = np.minimum(progress, left) - np.maximum(progress - (left + OPEN_HEX), 0)
            if troop.mounted and unit.task.goal in view.strongholds:
                progress *= self._reach.gaps(unit.task.goal) >= unit.fighting_range
        self._progress = progress
        return progress * (troop.value * urgency / pace)

    def _threats(self) -> tuple[list[TacticalUnit], int]:
        """The enemies that could matter, and how many of them, which come first, are in sight."""
        unit = self._unit
        troop = self._unit.unit
        skill = self._unit.skill
        distance = self._unit.field.distance
        reach = min(troop.points, FURTHEST // 2)
        within = reach + max(troop.direct_range, unit.field.unaided_radius * bool(skill.shyness))
        near = [one for one, gap in unit.gaps.items() if gap <= within or gap <= reach + one.direct_range]
        lost = unit.view.picture.lost_contacts if skill.memory else ()
        return near + [one for one in lost if distance(troop.cell, one.cell) <= reach + one.direct_range], len(near)

    def _fighting(self, near: list[TacticalUnit], known: int) -> Floats:
        """Reverse slopes and flanks come into it by themselves, through the lines of sight and the armour."""
        unit = self._unit
        troop = self._unit.unit
        skill = self._unit.skill
        reach = self._reach
        view = self._unit.view
        count = len(self._places)
        hexes = reach.squares
        if skill.company:
            around = unit.field.lines.near(troop.cell, view.friends, _COMPANY)
            friends = [one.cell for one, _ in around if one is not troop and not one.hidden]
            hexes = squares(unit.field.map_cache).take(self._places + friends)
        exchange = Exchange(unit.field, troop, near, hexes)
        losses = exchange.losses()
        if skill.company:
            own = losses[:, :count]
            losses = own * own / (own + skill.company * losses[:, count:].sum(axis=1)[:, None] + 1e-9)
        if known < len(near):
            losses[known:] *= skill.memory
        self._danger = danger = np.minimum(np.add.reduce(losses), troop.value) * reach.exposure
        dread = 1 + (unit.is_attacking and skill.patience * max(1 - view.turn / (view.last_turn * _LAST_WAIT), 0))
        worth: Floats = danger * (-skill.caution * dread)
        if known and troop.direct_range and troop.armed():
            self._shots = np.maximum.reduce(exchange.gains()[:known, :count])
            later = skill.outlook * (view.turn < view.last_turn)
            worth += self._shots * (reach.left * (skill.snap / troop.mover.speed) + later)
        if skill.shyness and not troop.flying:
            plate = max(armour.side, 1) if (armour := troop.fighting[0][0].armour) else 1
            worth -= exchange.watched()[:, :count].max(axis=0) * (skill.shyness * troop.value / plate)
        if skill.wariness:
            drawn = dread * _PER_STEP
            worth -= np.minimum(reach.along_the_way(danger), troop.value / drawn) * (skill.wariness * drawn)
        return worth

    def _mines(self) -> Floats:
        """What the minefields on the way to each hex would cost."""
        field = self._unit.field
        mined = np.array([float("mines" in field.footing(cell).works) for cell in self._places])
        return self._reach.along_the_way(mined) * (self._unit.unit.value * field.settings.engineering.mine_kill / 100)

    def _worths(self) -> Floats:
        unit = self._unit
        troop = self._unit.unit
        view = self._unit.view
        worth = self._marching()
        worth += self._reach.cover * (troop.value * unit.skill.cover * 5)
        if unit.skill.caution and (threats := self._threats())[0]:
            worth += self._fighting(*threats)
        if unit.field.terrain.has_mines and not troop.flying:
            worth -= self._mines()
        for cell, held in view.objectives.items() if unit.task.seizes else ():
            if not held and 0 < unit.field.distance(troop.cell, cell) <= troop.points and cell in self._places:
                worth[self._places.index(cell)] += unit.prize(cell)
        if company := len(view.stack(troop.cell)) - 1:
            worth[0] -= unit.skill.crowding * troop.value * company
        if troop.damage:
            worth[0] += sum(view.worth_of(vehicle.kit) for vehicle in troop.stranded) * 0.5
        return worth

    def _reason(self, place: int) -> str:
        if self._unit.task.seizes and self._unit.prize(self._places[place]):
            return "It seizes an objective."
        if len(self._shots) and self._shots[place] > self._shots[0] * 1.2:
            return "It moves to where it has a better shot."
        if self._progress[place] <= 0:
            return (
                "It gets out of the enemy's fire."
                if len(self._danger) and self._danger[0]
                else "It takes better cover."
            )
        return self._unit.task.reason

    def _is_open(self, place: int) -> bool:
        unit = self._unit.unit
        planner = self._unit.view.planner
        cell = self._places[place]
        if not planner.router(unit).within_reach(cell) and planner.field.distance(unit.cell, cell) > 1:
            return False
        return planner.move(unit, planner.field.grid.hex(cell)).steps[-1][0] == cell

    def best(self) -> Iterator[Proposal]:
        """Raises `IllegalOrder` if the best hex cannot in fact be reached."""
        view = self._unit.view
        unit = self._unit.unit
        if len(self._places) == 1:
            return
        crowded: set[int] = set()
        worth = self._worths()
        enough = worth.item(0) + _LEAST_GAIN * unit.value
        while (gain := worth.item(place := int(worth.argmax())) - enough) > 0:
            cell = self._places[place]
            if cell in view.barred:
                worth[place] = -np.inf
            elif cell not in crowded and (stack := view.stack(cell)):
                worth[place] -= self._unit.skill.crowding * unit.value * len(stack)
                crowded.add(cell)
            elif self._is_open(place):
                to = view.field.grid.hex(cell)
                yield gain, Move(unit=unit.id, to=to, abandon=bool(unit.damage), reason=self._reason(place))
                return
            else:
                raise IllegalOrder
