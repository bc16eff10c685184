"""A game's goals as each seat sees them, and the result that they give."""

from dataclasses import replace
from typing import Any

from engine.model.victory import Grade
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.referee import Outcome
from engine.play.victory.judge import Standing
from engine.play.victory.reports import VictoryReport, victory_report
from engine.play.victory.situation import Situation, UnitStatus
from engine.play.views import View

Host = StandardTriggerHost[Any]
_UNSEEN = UnitStatus("active", -1, 1, 1)
_SEEN_DESTROYED = UnitStatus("destroyed", -1, 0, 1)


def believed_situation(host: Host, view: View, side: str) -> Situation:
    """The game as a side believes it to stand, given the view of one of its seats. A neutral seat's side is ""."""
    state = host.state
    scenario = state.scenario
    seen_destroyed = state.special.history.seen_destroyed

    def status(unit: str) -> UnitStatus:
        if scenario.side_of(scenario.units[unit]) == side:
            return host.status(unit)
        return _SEEN_DESTROYED if unit in seen_destroyed else _UNSEEN

    def cells_of(owner: str) -> list[int]:
        return [state.grid.cell(counter.at) for counter in view.counters() if counter.side == owner]

    return Situation(
        state.turn,
        host.situation().board,
        status,
        host.holder,
        view.scores,
        state.triggers.fired,
        state.exits,
        cells_of,
        viewer=side,
        seen_lost=host.share_seen_lost(scenario.enemy_of(side)) if side else None,
    )


def final_standings(host: Host) -> dict[str, Standing]:
    """How the goals stand once the game is over. A side that is left alone on the map holds every objective."""
    situation = host.situation()
    state = host.state
    present = [id for side, id in enumerate(state.sides) if state.has_units(side)]
    if len(present) == 1:
        situation = replace(situation, holder=lambda _: present[0])
    return host.standings(situation)


def report(host: Host, view: View, seat: str | None) -> VictoryReport:
    """How the goals stand, as far as a seat knows. The umpire knows all, and so does everybody at the end."""
    state = host.state
    scenario = state.scenario
    judge = state.special.judge
    if state.ending:
        return replace(victory_report(scenario, judge, final_standings(host), None, is_over=True), prospect="")
    if seat is None:
        return victory_report(scenario, judge, host.standings(), None, is_over=False)
    side = state.sides[state.seat_sides[seat]] if seat in state.seat_sides else ""
    return victory_report(scenario, judge, host.standings(believed_situation(host, view, side)), side, is_over=False)


def judged(host: Host, on_points: Outcome) -> Outcome:
    """The outcome by the scenario's goals. An outright win stands, and a side that is wiped out still loses."""
    state = host.state
    judge = state.special.judge
    standings = final_standings(host)
    grade: Grade = state.scenario.grades.get(state.special.history.sudden_death) or judge.result(standings)
    winner = state.winner(grade.winner)
    if winner == grade.winner:
        title = grade.title
    elif winner is None:
        title = "Draw"
    else:
        title = next(
            (earned.title for earned in judge.earned(standings) if earned.winner == winner), "Outright victory"
        )
    goals = {id: standing.met for id, standing in standings.items()}
    return replace(on_points, winner=winner, grade=title, cause=state.ending, goals=goals)
