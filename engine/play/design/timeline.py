"""What a scenario has in store, turn by turn: arrivals, weather, triggers, releases and deadlines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.edit.edits import Edit, put
from engine.model.calendar import light_of, season_of
from engine.model.records import Arrival, Fixed, Formation
from engine.model.scenario import Scenario
from engine.model.triggers import Condition, Trigger
from engine.model.victory import Goal
from engine.model.victory_wording import goal_in_words
from engine.model.wording import arrival_in_words, fixed_in_words, trigger_in_words
from engine.model.words import half_up, titled
from engine.play.ruleset import Ruleset
from engine.play.staff import WeatherChange

Kind = Literal["arrival", "fixed", "trigger", "deadline"]

_EARLIEST_CHANGE = 2
"""The first turn in which a formation can arrive or be freed."""
_NEARLY_SURE = 99


@dataclass(frozen=True)
class Entry:
    """One thing that happens in a turn."""

    kind: Kind
    table: str
    id: str
    """The record that it comes from."""
    title: str
    words: str
    side: str | None
    turn: int | None
    """None if it waits for something other than a turn."""
    mark: str
    """A word or figure for its turn."""
    lead_up: range = range(0)
    """The earlier turns that it bears on, such as those for which a formation is fixed."""
    aftermath: Sequence[str] = ()
    """A mark for each of the next turns, if it may come in one of those instead."""
    move: Callable[[int | None], Edit | None] | None = None
    """Gives the edit that puts it in another turn, or None if it cannot go there."""


class _Due(NamedTuple):
    """The first turn in which a trigger can fire."""

    turn: int
    is_certain: bool
    deciding: int | None
    """The index of the condition whose figure sets that turn, if one does."""


def _chances_of_arrival(delay_chance: int) -> list[int]:
    """The percentage chance that a reinforcement has come by its own turn and by each later one, until nearly sure."""
    delay_chance = min(delay_chance, _NEARLY_SURE)
    chances = [100 - delay_chance]
    while chances[-1] < _NEARLY_SURE:
        chances.append(half_up(100 - 100 * (delay_chance / 100) ** (len(chances) + 1)))
    return chances


def _arrival_entry(scenario: Scenario, formation: Formation, arrival: Arrival, turn_name: str) -> Entry:
    def move(turn: int | None) -> Edit:
        if turn is not None:
            turn = max(turn, _EARLIEST_CHANGE)
        return put("formations", formation.but(arrival=arrival.but(turn=turn)))

    chances = [f"{chance}%" for chance in _chances_of_arrival(arrival.delay_chance)]
    words = f"{formation.title} arrives: {arrival_in_words(scenario, formation.id, turn_name)}."
    if arrival.delay_chance:
        words += " Each figure is the chance that it has come by then."
    mark = chances[0] if arrival.delay_chance else "Arrives"
    side = scenario.side_of(formation)
    entry = Entry("arrival", "formations", formation.id, formation.title, words, side, arrival.turn, mark)
    return replace(entry, aftermath=chances[1:], move=move)


def _fixed_entry(scenario: Scenario, formation: Formation, fixed: Fixed) -> Entry:
    def move(turn: int | None) -> Edit:
        if turn is not None:
            turn = max(turn, _EARLIEST_CHANGE)
        return put("formations", formation.but(fixed=fixed.but(until_turn=turn)))

    words = f"{formation.title} is {fixed_in_words(fixed)}."
    side = scenario.side_of(formation)
    entry = Entry("fixed", "formations", formation.id, formation.title, words, side, fixed.until_turn, "Free")
    return replace(entry, lead_up=range(1, fixed.until_turn or 1), move=move)


def _due(trigger: Trigger, known: dict[str, _Due]) -> _Due | None:
    """When a trigger can first fire, if a turn or one of the `known` triggers has any say in that."""
    due = _Due(1, True, None)
    is_timed = not trigger.when
    is_certain = True
    for index, condition in enumerate(trigger.when):
        awaited = condition.after or condition.fired
        if condition.turn:
            earliest = _Due(condition.turn.turn, True, index)
        elif awaited and awaited.trigger in known:
            earlier = known[awaited.trigger]
            delay = condition.after.turns if condition.after else 0
            earliest = _Due(earlier.turn + delay, earlier.is_certain, index if condition.after else None)
        else:
            is_certain = False
            continue
        is_timed = True
        is_certain = is_certain and earliest.is_certain
        if earliest.turn >= due.turn:
            due = earliest
    return due._replace(is_certain=is_certain) if is_timed else None


def _triggers_due(scenario: Scenario) -> dict[str, _Due]:
    """When each trigger can first fire, where that is known, in the designer's order."""
    known: dict[str, _Due] = {}
    # Each round settles one more link of a chain. A circle would never settle, so the rounds are counted.
    for _ in scenario.triggers:
        settled = {id: due for id, trigger in scenario.triggers.items() if (due := _due(trigger, known))}
        if settled == known:
            break
        known = settled
    return known


def _postponed(condition: Condition, turns: int) -> Condition:
    """A condition that waits for a turn, or for some turns after a trigger, made later or earlier."""
    if condition.after:
        return condition.but(after=condition.after.but(turns=max(condition.after.turns + turns, 1)))
    assert condition.turn is not None
    return condition.but(turn=condition.turn.but(turn=condition.turn.turn + turns))


def _trigger_entry(scenario: Scenario, trigger: Trigger, due: _Due, last_turn: int) -> Entry:
    def move(turn: int | None) -> Edit | None:
        if turn is None or due.deciding is None:
            return None
        conditions = list(trigger.when)
        conditions[due.deciding] = _postponed(conditions[due.deciding], turn - due.turn)
        return put("triggers", trigger.but(when=conditions))

    mark = "Fires" if due.is_certain else "Maybe"
    words = trigger_in_words(scenario, trigger)
    entry = Entry("trigger", "triggers", trigger.id, trigger.title, words, None, due.turn, mark)
    later_turns = last_turn - due.turn if trigger.repeats or not due.is_certain else 0
    return replace(entry, aftermath=[""] * later_turns, move=None if due.deciding is None else move)


def _goal_entry(scenario: Scenario, goal: Goal, field: str, mark: str, has_lead_up: bool) -> Entry:
    """The entry for one `field` of a goal's terms, which names a turn."""
    aim = goal.aim
    terms = getattr(aim, aim.kind)
    due = getattr(terms, field)

    def move(turn: int | None) -> Edit | None:
        if turn is None:
            return None
        return put("goals", goal.but(aim=aim.but(**{aim.kind: terms.but(**{field: turn})})))

    words = goal_in_words(scenario, goal)
    entry = Entry("deadline", "goals", goal.id, words.removesuffix("."), words, goal.side, due, mark, move=move)
    return replace(entry, lead_up=range(1, due)) if has_lead_up else entry


def _goal_entries(scenario: Scenario, goal: Goal, last_turn: int) -> Iterator[Entry]:
    aim = goal.aim
    marks = {"at_turn": "At", "by_turn": "By", "until_turn": "Until"}
    if aim.timed and aim.timed.when in marks:
        yield _goal_entry(scenario, goal, "turn", marks[aim.timed.when], has_lead_up=aim.timed.when != "at_turn")
    if aim.withdraw:
        turns_to_leave = (aim.withdraw.by_turn or last_turn) - aim.withdraw.after_turn
        entry = _goal_entry(scenario, goal, "after_turn", "After", has_lead_up=False)
        yield replace(entry, aftermath=[""] * turns_to_leave)
    with_deadline = aim.leaving or aim.destroy
    if with_deadline and with_deadline.by_turn:
        yield _goal_entry(scenario, goal, "by_turn", "By", has_lead_up=not aim.withdraw)


def entries(scenario: Scenario, ruleset: Ruleset, last_turn: int) -> list[Entry]:
    """All that happens in a known turn. Their order does not depend on their turns."""
    formations = scenario.formations.values()
    found = [
        _arrival_entry(scenario, formation, formation.arrival, ruleset.turn_name)
        for formation in formations
        if formation.arrival
    ]
    found += [_fixed_entry(scenario, formation, formation.fixed) for formation in formations if formation.fixed]
    found += [
        _trigger_entry(scenario, scenario.triggers[id], due, last_turn) for id, due in _triggers_due(scenario).items()
    ]
    found += [entry for goal in scenario.goals.values() for entry in _goal_entries(scenario, goal, last_turn)]
    return found


def weather_by_turn(scenario: Scenario, ruleset: Ruleset, turns: Sequence[int]) -> dict[str, dict[int, str]]:
    """The weather, light and season in each of some turns, by heading. Triggers count if they are sure to fire."""
    changes = [
        WeatherChange(due.turn, effect.weather.to)
        for id, due in _triggers_due(scenario).items()
        for effect in scenario.triggers[id].then
        if due.is_certain and effect.weather
    ]
    changes.sort(key=lambda change: change.turn)
    staff = ruleset.staff(scenario)
    rows: dict[str, dict[int, str]] = {}
    for turn in turns:
        by_calendar = {
            "Light": light_of(scenario, ruleset.schema, turn),
            "Season": season_of(scenario, ruleset.schema, turn),
        }
        facts = {heading: titled(fact) for heading, fact in by_calendar.items() if fact}
        changes_so_far = [change for change in changes if change.turn <= turn]
        facts.update(staff.weather(turn, changes_so_far))
        for heading, words in facts.items():
            if heading not in rows:
                # The rules may speak of something, such as the light, only in the turns for which it has been set.
                rows[heading] = dict.fromkeys(turns, "As usual")
            rows[heading][turn] = words
    return rows
