"""Which units must stand in the key points. An empty one can be walked into, however many friends are near it."""

from collections.abc import Mapping, Sequence

from engine.play.commander.plan import Assignment
from engine.rules.theater.ai.assessment import ALARM, Assessment
from engine.rules.theater.state.units import Division

_WATCH = 11
"""How near the enemy's ground must be, in hexes, for a key point to need a garrison."""
_CALL = 40
"""The MPs from within which a unit is called to one."""
_TO_RETAKE = 3
"""The defenders that are called to retake a key point of its own, if the plan sends nobody."""
_OTHER_WORK = 8
"""The MPs by which a unit must be nearer than the one that the plan has for a point, to be called in its place."""


def _is_threatened(assessment: Assessment, cell: int) -> bool:
    knowledge = assessment.knowledge
    near, _ = knowledge.terrain.within(cell, _WATCH)
    return bool((knowledge.owners[near] == knowledge.enemy_side).any())


def _may_be_called(assessment: Assessment, division: Division, assignment: Assignment, cell: int) -> bool:
    """One that the designer has sent elsewhere is called only to a point beside it, with the enemy at hand."""
    if assignment.job == "exit" or division.kind.supports:
        return False
    if not assignment.orders or assignment.job == "guard":
        return True
    return assessment.enemy_distance(cell) < ALARM and assessment.knowledge.terrain.distance(division.cell, cell) <= 1


def _nearest(assessment: Assessment, units: Mapping[Division, Assignment], cell: int) -> list[Division]:
    """The units that could be called to a cell, the handiest first. Of two that are in it, that is the stronger."""
    mps = assessment.knowledge.mps_to(cell).data

    def delay(division: Division) -> tuple[int, float]:
        has_other_work = units[division].goal != cell and division.cell != cell
        return mps[division.cell] + _OTHER_WORK * has_other_work, -assessment.fighters[division].survivability

    near = [division for division in units if mps[division.cell] < _CALL]
    return sorted((unit for unit in near if _may_be_called(assessment, unit, units[unit], cell)), key=delay)


def _pressure(assessment: Assessment, garrison: Division, cell: int) -> float:
    """The ratio that the enemy near a key point could inflict on a garrison."""
    near, _ = assessment.knowledge.terrain.within(cell, ALARM)
    lethality = sum(assessment.enemies[at].lethality for at in near.tolist() if at in assessment.enemies)
    fighter = assessment.fighters[garrison]
    survivability = fighter.survivability * assessment.shelter(fighter.light_share, cell)
    return assessment.knowledge.settings.combat.ground_ratio * lethality / survivability


class _Call:
    """Shares some units among the key points."""

    def __init__(self, assessment: Assessment, assignments: Mapping[Division, Assignment]) -> None:
        self._assessment = assessment
        self._knowledge = assessment.knowledge
        self._free = dict(assignments)
        self.called: dict[Division, int] = {}

    def _send(self, units: Sequence[Division], cell: int) -> None:
        for division in units:
            self.called[division] = cell
            del self._free[division]

    def garrison(self) -> None:
        """Send a unit to each threatened point that has nobody staying in it, those that are manned first."""
        assessment = self._assessment
        line_units = [division for division in self._knowledge.forces if not division.kind.supports]
        manned = {division.cell for division in line_units}
        kept = {division.cell for division in line_units if division not in self._free}
        held = [cell for cell in assessment.key_cells if self._knowledge.owners[cell] == self._knowledge.side]
        posts = [cell for cell in held if cell not in kept and _is_threatened(assessment, cell)]
        posts.sort(key=lambda cell: (cell not in manned, assessment.enemy_distance(cell), -assessment.key_cells[cell]))
        for cell in posts:
            self._send(_nearest(assessment, self._free, cell)[:1], cell)

    def reinforce(self) -> None:
        """Send a second to each that is hard pressed. A garrison that is worn out is thereby relieved."""
        assessment = self._assessment
        for garrison, cell in list(self.called.items()):
            is_worn = garrison.readiness < assessment.skill.weary and assessment.enemy_distance(cell) <= ALARM
            if is_worn or _pressure(assessment, garrison, cell) > assessment.skill.siege:
                self._send(_nearest(assessment, self._free, cell)[:1], cell)

    def retake(self) -> None:
        """Send some defenders against each of the side's own points that is lost, and that nobody attacks."""
        knowledge = self._knowledge
        attacked = {part.goal for part in self._free.values() if part.task in ("assault", "counterattack")}
        for cell in self._assessment.key_cells:
            if knowledge.first_owners[cell] == knowledge.side != knowledge.owners[cell] and cell not in attacked:
                defenders = {unit: part for unit, part in self._free.items() if part.job in ("guard", "front")}
                self._send(_nearest(self._assessment, defenders, cell)[:_TO_RETAKE], cell)


def called_up(assessment: Assessment, assignments: Mapping[Division, Assignment]) -> dict[Division, int]:
    """The units that are to hold or to retake a key point, each with its cell."""
    call = _Call(assessment, assignments)
    call.garrison()
    if assessment.skill.reinforces:
        call.reinforce()
    call.retake()
    return call.called
