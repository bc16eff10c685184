"""Plans and tasks, in a player's words."""

from collections.abc import Iterable

from engine.play.commander.allotment import Allotment
from engine.play.commander.appreciation import Appreciation
from engine.play.commander.forecast import Forecast
from engine.play.commander.ground import Ground
from engine.play.commander.plan import Job, Manner, Scheme, Task

_TASKS: dict[Task, str] = {
    "march": "It marches towards {}.",
    "form_up": "It forms up for the attack on {}.",
    "assault": "It attacks {}.",
    "support_by_fire": "It pins the enemy at {} from the front.",
    "support": "It supports the fight for {}.",
    "screen": "It screens {}.",
    "hold": "It holds {}.",
    "reserve": "It waits in reserve.",
    "counterattack": "It counterattacks {}.",
    "withdraw": "It falls back on {}.",
    "exit": "It makes for the way out.",
    "hunt": "It seeks out the enemy.",
    "stay": "It stays where it is.",
}
_DEFENCES: dict[Manner, tuple[str, str]] = {
    "on_the_objectives": ("Defend the objectives", "It holds {} from close by"),
    "forward": ("Defend forward", "It meets the enemy on good ground ahead of {}"),
    "in_depth": ("Defend in depth", "It has outposts that fall back on {}"),
    "mobile": ("Mobile defence", "It holds {} lightly"),
    "delay": ("Delay", "It gives ground slowly in front of {}"),
}
_MOST_NAMED = 3
_OVERWHELMING = 6
_ACROSS = 2.4
"""A direction is a plain north or east if it runs this many times as far that way as the other."""


def task_in_words(task: Task, job: Job, goal: str) -> str:
    """Why a unit does what it does, given what its goal is called."""
    if job == "front":
        return "It holds its part of the front." if task == "hold" else "It marches to its part of the front."
    if job == "reserve" and task == "counterattack":
        return "It counterattacks the enemy who has broken through."
    return _TASKS[task].format(goal)


def _compass(ground: Ground, start: int, end: int) -> str:
    start_east, start_south = ground.point(start)
    end_east, end_south = ground.point(end)
    east = end_east - start_east
    south = end_south - start_south
    words = []
    if abs(south) * _ACROSS > abs(east):
        words.append("south" if south > 0 else "north")
    if abs(east) * _ACROSS >= abs(south):
        words.append("east" if east > 0 else "west")
    return "-".join(words)


def _listed(appreciation: Appreciation, cells: Iterable[int]) -> str:
    names = list(dict.fromkeys(map(appreciation.stakes.name, cells)))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} other places"]
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names) or "its ground"


def _odds(odds: float) -> str:
    if odds >= _OVERWHELMING:
        return "little resistance"
    if odds <= 1 / _OVERWHELMING:
        return "very poor odds"
    if 0.8 < odds < 1.25:
        return "even odds"
    return f"odds of about {round(2 * odds) / 2:g} to 1" if odds > 1 else f"odds of about 1 to {round(2 / odds) / 2:g}"


def _attack(appreciation: Appreciation, scheme: Scheme, allotment: Allotment) -> tuple[str, str]:
    targets = _listed(appreciation, scheme.targets)
    main = appreciation.stakes.name(scheme.targets[0])
    flank = next((part for part in allotment.values() if part.goes_round and part.job == "attack"), None)
    if flank:
        side = _compass(appreciation.ground, flank.goal, flank.post)
        return f"Turn {main} from the {side}", f"Some pin the enemy at {main}, while the rest go round by the {side}"
    if scheme.manner == "two_prongs":
        return f"Two prongs, at {targets}", f"It attacks {targets} at the same time, with more weight on {main}"
    if scheme.manner == "broad":
        return "Advance on a broad front", f"It makes for {targets} at once, with the main effort at {main}"
    if scheme.manner == "wait":
        return f"Wait, then attack {main}", f"It waits for its reinforcements, and then attacks {main} with all"
    return f"Attack {main}", f"It puts its weight on {main}, by the shortest way"


def _by_pass(appreciation: Appreciation, allotment: Allotment) -> tuple[str, str]:
    for group, part in allotment.items():
        if part.job == "exit" and part.goes_round:
            side = _compass(appreciation.ground, appreciation.opposition.origin(group.cell), part.post)
            return f"Slip past to the {side}", f"It goes round the {side} of the enemy to its way out."
    return "Make for the way out", "It takes the shortest way off the map."


def plan_in_words(
    appreciation: Appreciation, scheme: Scheme, allotment: Allotment, forecast: Forecast
) -> tuple[str, str]:
    """A plan's name, and a sentence of reasons."""
    jobs = {part.job for part in allotment.values()}
    is_all_ordered = all(group.duty.job for group in allotment if group.role == "line")
    if is_all_ordered and "exit" not in jobs and not any(part.goes_round for part in allotment.values()):
        return "Follow the orders", "Every fighting unit has its orders from the designer."
    reserve = ", and keeps a reserve" if "reserve" in jobs else ""
    if scheme.targets:
        name, idea = _attack(appreciation, scheme, allotment)
        return name, f"{idea}. It expects {_odds(forecast.odds)} there{reserve}."
    if scheme.manner not in _DEFENCES:
        return _by_pass(appreciation, allotment)
    name, idea = _DEFENCES[scheme.manner]
    why = "It wins if it keeps what it has" if appreciation.stakes.is_winning else "That risks less than an attack"
    return name, f"{idea.format(_listed(appreciation, appreciation.stakes.held))}{reserve}. {why}."
