"""How each goal stands, and which grade of victory that earns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.victory import RANKS, Combination, Goal, Grade, Timed
from engine.model.words import counted, half_up
from engine.play.kernel.saving import Saveable, Saved
from engine.play.victory import lines
from engine.play.victory.situation import Situation, share_lost

DRAW = Grade(id="draw", rank="draw")
_ROUNDING = 1e-9
"""So that a third of a force counts as 33%, whatever floating point makes of it."""


class Measure(NamedTuple):
    """How a goal's terms stand at one moment."""

    holds: bool
    progress: float
    """How near they are to holding, from 0 to 1."""
    words: str


@dataclass(frozen=True)
class Standing:
    """How one goal stands."""

    met: bool
    """Whether it is met or, if it is not settled, would be if nothing changed."""
    settled: bool
    """Whether nothing can change that now."""
    progress: float
    """How near it is to being met, from 0 to 1."""
    words: str
    """The figures, such as “2 of 3 held”."""
    known: bool = True
    """False if the side that asks cannot tell. The rest is then only its guess."""

    def denied(self) -> "Standing":
        """The same, for the side that must prevent it."""
        return replace(self, met=not self.met, progress=1 - self.progress)


@dataclass
class History(Saveable):
    """What must be remembered of the turns that have ended."""

    SAVED = tuple(
        Saved(key, unless_empty=True)
        for key in ("turns_ended", "turns_met", "settled", "sudden_death", "seen_destroyed")
    )

    turns_ended: int = 0
    turns_met: dict[str, int] = field(default_factory=dict)
    """For each goal that asks for so many turns, how many it has."""
    settled: dict[str, bool] = field(default_factory=dict)
    """The goals whose time has come, and whether each was met."""
    sudden_death: str = ""
    """The id of the grade that has ended the game, if one has."""
    seen_destroyed: list[str] = field(default_factory=list)
    """The units whose destruction their enemy has seen."""


def _reaches(share: float, percent: int) -> Measure:
    """A share, from 0 to 1, against the percentage that is needed."""
    holds = 100 * share >= percent - _ROUNDING
    return Measure(holds, 1 if holds else 100 * share / percent, f"{int(100 * share + _ROUNDING)}%")


class Judge:
    """Judges a scenario's goals. Whatever has a time is looked at as each turn ends, and so is sudden death."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._units: dict[str, list[Unit]] = {}

    @cached_property
    def grades(self) -> list[Grade]:
        return self._scenario.ranked_grades()

    def units(self, goal: Goal) -> list[Unit]:
        """The units that a goal is about."""
        if goal.id not in self._units:
            aim = goal.aim
            side = self._scenario.enemy_of(goal.side) if aim.destroy else goal.side
            force = aim.force
            self._units[goal.id] = self._scenario.units_in(force, side)
        return self._units[goal.id]

    def _share_lost(self, goal: Goal, situation: Situation) -> float:
        return share_lost([situation.status(unit.id) for unit in self.units(goal)])

    def _measure(self, goal: Goal, situation: Situation) -> Measure:
        """How the terms of a goal that is no combination stand now, whatever their time."""
        aim = goal.aim
        if aim.hold:
            held = sum(situation.holder(id) == goal.side for id in aim.hold.objectives)
            needed = max(aim.hold.needed, 1)
            words = "Held" if held else "Not held"
            if len(aim.hold.objectives) > 1:
                words = f"{held} of {len(aim.hold.objectives)} held"
            return Measure(held >= needed, min(held / needed, 1), words)
        if aim.leaving:
            full = sum(situation.status(unit.id).full_value for unit in self.units(goal))
            measure = _reaches(situation.exits.value_gone(goal.id) / (full or 1), aim.leaving.share)
            return measure._replace(words=f"{measure.words} has left")
        if aim.destroy:
            measure = _reaches(self._share_lost(goal, situation), aim.destroy.share)
            return measure._replace(words=f"{measure.words} destroyed")
        if aim.preserve:
            measure = _reaches(1 - self._share_lost(goal, situation), aim.preserve.share)
            return measure._replace(words=f"{measure.words} is left")
        if aim.losses:
            # Rounded as it is shown, so that a third is within a ceiling of 33%.
            lost = half_up(100 * self._share_lost(goal, situation))
            return Measure(lost <= aim.losses.share, float(lost <= aim.losses.share), f"{lost}% lost")
        if aim.line:
            enemies = situation.cells_of(self._scenario.enemy_of(goal.side))
            is_open = lines.is_open(situation.board, aim.line, situation.cells_of(goal.side), enemies)
            return Measure(is_open, float(is_open), "Open" if is_open else "Cut")
        if aim.supplied:
            statuses = [situation.status(unit.id) for unit in self.units(goal)]
            supplied = [status.supplied for status in statuses if status.condition == "active"]
            measure = _reaches(sum(supplied) / (len(supplied) or 1), aim.supplied.share)
            return measure._replace(words=f"{measure.words} in supply")
        if aim.lead:
            lead = situation.scores[goal.side] - situation.scores[self._scenario.enemy_of(goal.side)]
            words = f"{counted(abs(lead), 'point')} {'ahead' if lead > 0 else 'behind'}" if lead else "Level"
            return Measure(lead >= aim.lead.margin, float(lead >= aim.lead.margin), words)
        assert aim.trigger is not None
        has_fired = aim.trigger.trigger in situation.fired
        holds = has_fired != aim.trigger.prevent
        return Measure(holds, float(holds), "It has happened" if has_fired else "It has not happened")

    def end_turn(self, situation: Situation, history: History) -> None:
        """Settle the goals whose time has come, and count the turn for those that need so many."""
        history.turns_ended = situation.turn
        for goal in self._scenario.goals.values():
            aim = goal.aim
            if goal.id in history.settled:
                continue
            if aim.timed and aim.timed.when != "at_the_end":
                _note_turn(goal.id, aim.timed, self._measure(goal, situation).holds, situation.turn, history)
            elif aim.destroy and aim.destroy.by_turn == situation.turn:
                history.settled[goal.id] = self._measure(goal, situation).holds

    def standings(self, situation: Situation, history: History, last_turn: int) -> dict[str, Standing]:
        """How every goal stands."""
        standings: dict[str, Standing] = {}

        def stand(goal: Goal) -> Standing:
            if goal.id not in standings and goal.aim.combination:
                for id in goal.aim.combination.goals:
                    stand(self._scenario.goals[id])
                standings[goal.id] = self.combined(goal.aim.combination, goal.side, standings)
            elif goal.id not in standings:
                standings[goal.id] = self._standing(goal, situation, history, last_turn)
            return standings[goal.id]

        return {id: stand(goal) for id, goal in self._scenario.goals.items()}

    def _standing(self, goal: Goal, situation: Situation, history: History, last_turn: int) -> Standing:
        aim = goal.aim
        if goal.id in history.settled:
            met = history.settled[goal.id]
            return Standing(met, True, float(met), "")
        if _is_hidden(goal, situation.viewer):
            return self._guess(goal, situation)
        holds, progress, words = self._measure(goal, situation)
        if aim.timed and aim.timed.when == "for_turns":
            so_far = history.turns_met.get(goal.id, 0)
            possible = so_far + max(last_turn - history.turns_ended, 0)
            is_possible = possible >= aim.timed.turn
            words += f"; {so_far} of {counted(aim.timed.turn, 'turn')}"
            return Standing(holds and is_possible, False, (progress + so_far / aim.timed.turn) / 2, words)
        if aim.leaving:
            is_too_late = aim.leaving.by_turn is not None and history.turns_ended >= aim.leaving.by_turn
            return Standing(holds, holds or is_too_late, progress, words)
        if aim.destroy:
            return Standing(holds, holds, progress, words)
        if aim.trigger:
            return Standing(holds, aim.trigger.trigger in situation.fired, progress, words)
        return Standing(holds, False, progress, words)

    def _guess(self, goal: Goal, situation: Situation) -> Standing:
        """How a goal stands for a side that cannot see all that it rests on."""
        aim = goal.aim
        seen_lost = situation.seen_lost
        if aim.destroy and aim.destroy.is_whole and seen_lost is not None:
            holds, progress, words = _reaches(seen_lost, aim.destroy.share)
            return Standing(holds, holds, progress, f"{words} seen destroyed", known=holds)
        if aim.destroy:
            units = self.units(goal)
            seen = sum(situation.status(unit.id).condition == "destroyed" for unit in units)
            if seen == len(units):
                return Standing(True, True, 1, "Destroyed")
            return Standing(False, False, 1 - 0.5**seen, f"{counted(seen, 'unit')} seen destroyed", known=False)
        if aim.leaving:
            gone = sum(unit.id in situation.exits.departures for unit in self.units(goal))
            return Standing(False, False, 1 - 0.8**gone, f"{counted(gone, 'unit')} gone", known=not gone)
        return Standing(not aim.trigger or aim.trigger.prevent, False, 0.5, "", known=False)

    def combined(self, combination: Combination, side: str | None, standings: Mapping[str, Standing]) -> Standing:
        """How several goals stand together for a side. A goal of another side counts if it fails."""
        members = [
            standings[id] if self._scenario.goals[id].side == side else standings[id].denied()
            for id in combination.goals
        ]
        needed = combination.needed
        met = sum(member.met for member in members)
        surely_met = sum(member.met and member.settled for member in members)
        surely_failed = sum(member.settled and not member.met for member in members)
        is_settled = surely_met >= needed or len(members) - surely_failed < needed
        best = sorted((member.progress for member in members), reverse=True)[:needed]
        unknown = [member for member in members if not member.known]
        known_met = met - sum(member.met for member in unknown)
        is_known = known_met >= needed or known_met + len(unknown) < needed
        return Standing(met >= needed, is_settled, sum(best) / (needed or 1), f"{known_met} of {needed} met", is_known)

    def earned(self, standings: Mapping[str, Standing]) -> list[Grade]:
        """The grades whose goals are met, greatest first."""
        return [grade for grade in self.grades if grade.goals and self.combined(grade, grade.side, standings).met]

    def result(self, standings: Mapping[str, Standing]) -> Grade:
        """The grade that the game would end in."""
        return _greatest(self.earned(standings) or [grade for grade in self.grades if not grade.goals])

    def sudden_death(self, standings: Mapping[str, Standing]) -> Grade | None:
        """The grade that ends the game now, if any does.

        A goal counts if it is settled, or if it is one that is judged at the end: the end is then now. One whose turn
        has yet to come counts for neither side.
        """
        earned = []
        for grade in self.grades:
            if grade.sudden_death and grade.goals and self._counts_now(grade, grade.side, standings, wanted=True):
                earned.append(grade)
        return _greatest(earned) if earned else None

    def _counts_now(
        self, combination: Combination, side: str | None, standings: Mapping[str, Standing], wanted: bool
    ) -> bool:
        """Whether a combination can be called met now or, if that is not what is `wanted`, failed."""
        agreeing = 0
        for id in combination.goals:
            goal = self._scenario.goals[id]
            must_be_met = wanted == (goal.side == side)
            standing = standings[id]
            if goal.aim.combination:
                agrees = self._counts_now(goal.aim.combination, goal.side, standings, must_be_met)
            else:
                agrees = standing.met == must_be_met and (standing.settled or _is_judged_at_the_end(goal))
            if agrees:
                agreeing += 1
        return agreeing >= combination.needed if wanted else len(combination.goals) - agreeing < combination.needed


def _is_judged_at_the_end(goal: Goal) -> bool:
    aim = goal.aim
    return aim.timed.when == "at_the_end" if aim.timed else bool(aim.preserve or aim.losses)


def _is_hidden(goal: Goal, viewer: str | None) -> bool:
    """Whether a goal's standing rests on what only the other side knows of its own units."""
    aim = goal.aim
    if viewer is None or aim.hold or aim.lead:
        return False
    if aim.destroy:
        return viewer == goal.side
    return viewer != goal.side


def _note_turn(goal: str, timed: Timed, holds: bool, turn: int, history: History) -> None:
    if timed.when == "for_turns":
        if holds:
            history.turns_met[goal] = history.turns_met.get(goal, 0) + 1
        if history.turns_met.get(goal, 0) >= timed.turn:
            history.settled[goal] = True
    elif holds and timed.when in ("ever", "by_turn"):
        history.settled[goal] = True
    elif not holds and timed.when == "until_turn":
        history.settled[goal] = False
    elif timed.names_a_turn and turn >= timed.turn:
        history.settled[goal] = holds


def _greatest(grades: Iterable[Grade]) -> Grade:
    """The greatest of some grades. If both sides have one as great, or there is none, it is a draw."""
    ranked = sorted(grades, key=lambda grade: -RANKS.index(grade.rank))
    if not ranked:
        return DRAW
    best = ranked[0]
    is_matched = any(grade.rank == best.rank and grade.winner != best.winner for grade in ranked)
    return DRAW if is_matched else best
