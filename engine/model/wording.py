"""Triggers, arrivals and events in words."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.model.fields import Data, is_hex
from engine.model.scenario import Scenario
from engine.model.secrets import effects_known_to
from engine.model.triggers import Condition, Effect, InPlace, Trigger


class SpecialRule(NamedTuple):
    """A trigger, as players read it."""

    title: str
    words: str
    messages: str

    def __str__(self) -> str:
        heading = f"{self.title}." if self.title else ""
        return " ".join(part for part in (heading, self.words, self.messages) if part)


def name_of(scenario: Scenario, table: str, id: str) -> str:
    """The title of a record, or a stand-in if there is no such record."""
    record = scenario.table(table).get(id)
    return str(record.title) if record else "(nothing chosen)"


def _hex_in_words(scenario: Scenario, at: Hex) -> str:
    """A hex by the name of its objective or, if it has none, by its number."""
    for objective in scenario.objectives.values():
        if objective.at == at:
            return objective.title
    return f"hex {scenario.board.number(at)}"


def _place_in_words(scenario: Scenario, place: InPlace) -> str:
    names = []
    if place.at:
        names.append(_hex_in_words(scenario, place.at))
    if place.zone:
        names.append(name_of(scenario, "zones", place.zone))
    return " or ".join(names) or "(nowhere)"


def _condition_in_words(scenario: Scenario, condition: Condition) -> str:
    if place := condition.holds or condition.enters:
        return f"{name_of(scenario, 'sides', place.side)} {condition.kind} {_place_in_words(scenario, place)}"
    if condition.turn:
        return f"turn {condition.turn.turn} has come"
    if condition.losses:
        return f"{name_of(scenario, 'sides', condition.losses.side)} has lost {condition.losses.share}%"
    if condition.chance:
        return f"a {condition.chance.percent}% chance comes up"
    if condition.fired:
        return f"“{name_of(scenario, 'triggers', condition.fired.trigger)}” has fired"
    return "(unknown)"


def _effect_in_words(scenario: Scenario, effect: Effect) -> str:
    if order := effect.release or effect.withdraw:
        return f"{effect.kind} {name_of(scenario, 'formations', order.formation)}"
    if effect.orders:
        stance = effect.orders.orders.stance or "stand"
        return f"order {name_of(scenario, 'formations', effect.orders.formation)} to {stance}"
    if effect.points:
        return f"award {effect.points.points:,} points to {name_of(scenario, 'sides', effect.points.side)}"
    if effect.end and effect.end.winner:
        return f"end the game in a win for {name_of(scenario, 'sides', effect.end.winner)}"
    plain = {"weather": "change the weather", "message": "show a message", "end": "end the game"}
    return plain.get(effect.kind, "(unknown)")


def trigger_in_words(scenario: Scenario, trigger: Trigger) -> str:
    """A trigger as one sentence: “When turn 3 has come: release 2nd Brigade.”"""
    opening = "Whenever" if trigger.repeats else "When"
    conditions = " and ".join(_condition_in_words(scenario, condition) for condition in trigger.when)
    effects = ", then ".join(_effect_in_words(scenario, effect) for effect in trigger.then)
    return f"{opening} {conditions or 'the game begins'}: {effects or 'do nothing'}."


def arrival_in_words(scenario: Scenario, formation: str, turn_name: str) -> str:
    """When and where a formation arrives, or nothing unless it is a reinforcement or part of one."""
    reinforcement = scenario.arriving_with(formation)
    if not reinforcement or not reinforcement.arrival:
        return ""
    arrival = reinforcement.arrival
    when = f"{turn_name} {arrival.turn}" if arrival.turn else "When released"
    return f"{when}, at {scenario.board.number(arrival.entry)}" if arrival.entry else when


def in_words(scenario: Scenario, facts: Data, tables: Mapping[str, str]) -> Data:
    """An event's facts, with hexes as their numbers and ids as titles. `tables` has the table for each key of an id.

    The end of a path is `to`, and a unit known only by its `guise` is called after that country.
    """
    words = {"unit": "An unseen enemy"} | facts
    for key, table in tables.items():
        if facts.get(key):
            words[key] = scenario.table(table)[facts[key]].title
    hexes: Data = {key: facts.get(key) for key in ("at", "aimed", "to")}
    if "path" in facts:
        hexes["to"] = facts["path"][-1]
    for key, at in hexes.items():
        if is_hex(at):
            words[key] = scenario.board.number(Hex(*at))
    if "guise" in facts:
        words["unit"] = f"A unit of {scenario.countries[facts['guise']].title}"
    return words


def special_rules(scenario: Scenario, side: str | None) -> list[SpecialRule]:
    """What everybody may read of the triggers or, for a side, what it may read besides."""
    rules = []
    readable = _with_names_hidden(scenario, side)
    for trigger in scenario.triggers.values():
        public = effects_known_to(scenario, trigger, None)
        known = effects_known_to(scenario, trigger, side)
        if known and (side is None or known != public):
            # The name of a trigger can give away what else it does.
            title = trigger.title if known == trigger.then else ""
            words = trigger_in_words(readable, trigger.but(then=known))
            messages = " ".join(effect.message.text for effect in known if effect.message)
            rules.append(SpecialRule(title, words, messages))
    return rules


def _with_names_hidden(scenario: Scenario, side: str | None) -> Scenario:
    """A scenario in which each trigger that a side may not read whole is called only “another rule”."""
    triggers = dict(scenario.triggers)
    for id, trigger in scenario.triggers.items():
        if effects_known_to(scenario, trigger, side) != trigger.then:
            triggers[id] = trigger.but(name="another rule")
    return replace(scenario, triggers=triggers)
