"""Goals and grades, in the sentences that a player reads."""

from collections.abc import Collection

from engine.model.scenario import Scenario
from engine.model.triggers import Force
from engine.model.victory import Combination, Exit, Goal, Grade, Hold, Line, Timed, Withdraw
from engine.model.wording import hex_in_words, name_of
from engine.model.words import counted, listed, mid_sentence

SECRET_GOAL = "a secret goal"
_SHARES = {25: "a quarter", 33: "a third", 50: "half", 66: "two thirds", 67: "two thirds", 75: "three quarters"}
_WAYS = {"road": "the road", "rail": "the railway", "any_ground": "a supply line"}


def _share(percent: int) -> str:
    return _SHARES.get(percent, f"{percent}%")


def _force(scenario: Scenario, force: Force, whole: str) -> str:
    if force.unit:
        return name_of(scenario, "units", force.unit)
    return name_of(scenario, "formations", force.formation) if force.formation else whole


def _part(share: int, force: str) -> str:
    return force if share == 100 else f"{_share(share)} of {force}"


def _when(timed: Timed) -> str:
    return {
        "at_the_end": "at the end",
        "at_turn": f"at the end of turn {timed.turn}",
        "by_turn": f"by turn {timed.turn}",
        "until_turn": f"until the end of turn {timed.turn}",
        "for_turns": f"for {counted(timed.turn, 'turn')} in all",
        "ever": "at the end of any turn",
    }[timed.when]


def _deadline(turn: int | None) -> str:
    return f" by turn {turn}" if turn else ""


def _hold(scenario: Scenario, hold: Hold) -> str:
    names = [mid_sentence(name_of(scenario, "objectives", id)) for id in hold.objectives] or ["(no objective)"]
    if hold.needed >= len(names) or not hold.objectives:
        places = listed(names)
    elif hold.needed == 1:
        places = listed(names, "or")
    else:
        places = f"{hold.needed} of {listed(names)}"
    return f"{'take' if hold.when == 'by_turn' else 'hold'} {places} {_when(hold)}"


def exit_in_words(scenario: Scenario, exit: Exit) -> str:
    """Where units leave the map: “the east edge”."""
    zone = name_of(scenario, "zones", exit.zone) if exit.zone else ""
    if exit.edge:
        return f"the {exit.edge} edge at {zone}" if zone else f"the {exit.edge} edge"
    return zone or "(nowhere)"


def _leave(scenario: Scenario, exit: Exit) -> str:
    what = f"{_part(exit.share, _force(scenario, exit, 'the force'))} by {exit_in_words(scenario, exit)}"
    if isinstance(exit, Withdraw):
        deadline = f" and{_deadline(exit.by_turn)}" if exit.by_turn else ""
        return f"withdraw {what} after turn {exit.after_turn}{deadline}"
    return f"exit {what}{_deadline(exit.by_turn)}"


def _line(scenario: Scenario, line: Line) -> str:
    start, end = (hex_in_words(scenario, at) if at else "(nowhere)" for at in (line.start, line.end))
    way = f"{_WAYS[line.along]} from {start} to {end}"
    if line.when == "by_turn":
        return f"open {way} {_when(line)}"
    return f"{'keep' if line.when in ('until_turn', 'for_turns') else 'have'} {way} open {_when(line)}"


def lead_in_words(margin: int) -> str:
    """A margin of points as a command: “lead by 20 points”."""
    if margin > 1:
        return f"lead by {counted(margin, 'point')}"
    if margin == 1:
        return "lead on points"
    return f"trail by no more than {counted(-margin, 'point')}" if margin else "be level or ahead on points"


def _aim(scenario: Scenario, goal: Goal, reader: str | None, inside: Collection[str]) -> str:
    """What a goal asks, as a command that starts in lower case. It is `inside` some combinations."""
    aim = goal.aim
    if not may_read(goal, reader):
        return f"meet {SECRET_GOAL}"
    if aim.hold:
        return _hold(scenario, aim.hold)
    if aim.leaving:
        return _leave(scenario, aim.leaving)
    if aim.destroy:
        force = _force(scenario, aim.destroy, "the enemy's force")
        return f"destroy {_part(aim.destroy.share, force)}{_deadline(aim.destroy.by_turn)}"
    if aim.preserve:
        force = _force(scenario, aim.preserve, "the force")
        if aim.preserve.share == 1:
            return f"keep {force} from being destroyed"
        return f"keep {force} whole" if aim.preserve.share == 100 else f"preserve {_part(aim.preserve.share, force)}"
    if aim.losses:
        return f"lose no more than {_part(aim.losses.share, 'the force')}" if aim.losses.share else "lose nothing"
    if aim.line:
        return _line(scenario, aim.line)
    if aim.supplied:
        force = _force(scenario, Force(formation=aim.supplied.formation), "the force")
        return f"have {_part(aim.supplied.share, force)} in supply {_when(aim.supplied)}"
    if aim.lead:
        return f"{lead_in_words(aim.lead.margin)} {_when(aim.lead)}"
    if aim.trigger:
        verb = "prevent" if aim.trigger.prevent else "bring about"
        return f"{verb} “{name_of(scenario, 'triggers', aim.trigger.trigger)}”"
    if aim.combination and goal.id not in inside:
        return _combination(scenario, aim.combination, goal.side, reader, [*inside, goal.id])
    return "(unknown)"


def _member(scenario: Scenario, id: str, side: str | None, reader: str | None, inside: Collection[str]) -> str:
    """One goal of a side's combination. The enemy's counts if he fails to meet it."""
    goal = scenario.goals.get(id)
    if goal is None:
        return "(nothing chosen)"
    words = _aim(scenario, goal, reader, inside)
    if goal.aim.combination and len(goal.aim.combination.goals) > 1:
        words = f"({words})"
    if side is None:
        return f"{name_of(scenario, 'sides', goal.side)} fails to {words}"
    return words if goal.side == side else f"do not let {name_of(scenario, 'sides', goal.side)} {words}"


def _combination(
    scenario: Scenario, combination: Combination, side: str | None, reader: str | None, inside: Collection[str]
) -> str:
    members = [_member(scenario, id, side, reader, inside) for id in combination.goals] or ["(no goals)"]
    if combination.needs == "so_many":
        return f"do {combination.count} of these: {'; '.join(members)}"
    return (", and " if combination.needs == "all" else ", or ").join(members)


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def may_read(goal: Goal, reader: str | None) -> bool:
    """Whether a side may know what a goal is. None stands for the designer and the umpire, and "" for the public."""
    return not goal.secret or reader in (None, goal.side)


def goal_in_words(scenario: Scenario, goal: Goal, reader: str | None = None) -> str:
    """A goal as an order to its side: “Take the bridge by turn 12.”"""
    if not may_read(goal, reader):
        return _sentence(SECRET_GOAL)
    return _sentence(_aim(scenario, goal, reader, ()))


def grade_title(scenario: Scenario, grade: Grade) -> str:
    """A grade with its winner: “Decisive victory for Blue”."""
    return f"{grade.title} for {name_of(scenario, 'sides', grade.winner)}" if grade.winner else grade.title


def grade_terms(scenario: Scenario, grade: Grade, reader: str | None = None) -> str:
    """What earns a grade, as an order to its side."""
    if not grade.goals:
        return "If no other result is earned."
    terms = _sentence(_combination(scenario, grade, grade.side, reader, ()))
    return f"{terms} The game then ends with that turn." if grade.sudden_death else terms


def how_to_win(scenario: Scenario, side: str, reader: str | None = None) -> list[str]:
    """A line for each victory that a side can win, greatest first. There are none if points alone decide."""
    grades = [grade for grade in scenario.ranked_grades() if grade.winner == side]
    return [f"{grade.title}: {grade_terms(scenario, grade, reader)}" for grade in grades]
