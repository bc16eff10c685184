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
        return " ".join(filter(None, [self.title and f"{self.title}.", self.words, self.messages]))


def name_of(scenario: Scenario, table: str, id: str) -> str:
    record = scenario.table(table).get(id)
    return str(record.title) if record else "(nothing chosen)"


def _place(scenario: Scenario, place: InPlace) -> str:
    named = [objective.title for objective in scenario.objectives.values() if objective.at == place.at]
    hexes = [named[0] if named else f"hex {scenario.board.number(place.at)}"] if place.at else []
    return " or ".join(hexes + ([name_of(scenario, "zones", place.zone)] if place.zone else [])) or "(nowhere)"


def _condition(scenario: Scenario, clause: Condition) -> str:
    if place := clause.holds or clause.enters:
        return f"{name_of(scenario, 'sides', place.side)} {clause.kind} {_place(scenario, place)}"
    if clause.turn:
        return f"turn {clause.turn.turn} has come"
    if clause.losses:
        return f"{name_of(scenario, 'sides', clause.losses.side)} has lost {clause.losses.share}%"
    if clause.chance:
        return f"a {clause.chance.percent}% chance comes up"
    return f"“{name_of(scenario, 'triggers', clause.fired.trigger)}” has fired" if clause.fired else "(unknown)"


def _effect(scenario: Scenario, clause: Effect) -> str:
    if order := clause.release or clause.withdraw:
        return f"{clause.kind} {name_of(scenario, 'formations', order.formation)}"
    if clause.orders:
        stance = clause.orders.orders.stance or "stand"
        return f"order {name_of(scenario, 'formations', clause.orders.formation)} to {stance}"
    if clause.points:
        return f"award {clause.points.points:,} points to {name_of(scenario, 'sides', clause.points.side)}"
    if clause.end and clause.end.winner:
        return f"end the game in a win for {name_of(scenario, 'sides', clause.end.winner)}"
    plain = {"weather": "change the weather", "message": "show a message", "end": "end the game"}
    return plain.get(clause.kind, "(unknown)")


def trigger_in_words(scenario: Scenario, trigger: Trigger) -> str:
    when = " and ".join(_condition(scenario, clause) for clause in trigger.when) or "the game begins"
    then = ", then ".join(_effect(scenario, clause) for clause in trigger.then) or "do nothing"
    return f"{'Whenever' if trigger.repeats else 'When'} {when}: {then}."


def arrival_in_words(scenario: Scenario, formation: str, turn_name: str) -> str:
    """Empty unless the formation is a reinforcement, or part of one."""
    if not (late := scenario.arriving_with(formation)) or not late.arrival:
        return ""
    when = f"{turn_name} {late.arrival.turn}" if late.arrival.turn else "When released"
    return f"{when}, at {scenario.board.number(late.arrival.entry)}" if late.arrival.entry else when


def in_words(scenario: Scenario, facts: Data, tables: Mapping[str, str]) -> Data:
    """An event's facts, with hexes as their numbers and ids as titles. `tables` has the table for each key of an id.

    The end of a path is `to`, and a unit known only by its `guise` is called after that country.
    """
    hexes = {key: facts.get(key) for key in ("at", "aimed", "to")} | (
        {"to": facts["path"][-1]} if "path" in facts else {}
    )
    words = {"unit": "An unseen enemy"} | facts
    words |= {key: scenario.table(table)[facts[key]].title for key, table in tables.items() if facts.get(key)}
    words |= {key: scenario.board.number(Hex(*at)) for key, at in hexes.items() if is_hex(at) and at}
    return words | ({"unit": f"A unit of {scenario.countries[facts['guise']].title}"} if "guise" in facts else {})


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
            rules.append(SpecialRule(title, words, " ".join(effect.message.text for effect in known if effect.message)))
    return rules


def _with_names_hidden(scenario: Scenario, side: str | None) -> Scenario:
    """A scenario in which each trigger that a side may not read whole is called only “another rule”."""
    triggers = {
        id: trigger if effects_known_to(scenario, trigger, side) == trigger.then else trigger.but(name="another rule")
        for id, trigger in scenario.triggers.items()
    }
    return replace(scenario, triggers=triggers)
