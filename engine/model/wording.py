"""Triggers, arrivals and events in words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from engine.grid.hexes import Hex
from engine.model.fields import Data, is_hex
from engine.model.records import Fixed
from engine.model.scenario import Scenario
from engine.model.secrets import effects_known_to
from engine.model.triggers import (
    Condition,
    Effect,
    Force,
    NewOrders,
    Offer,
    Place,
    Shift,
    SimpleCondition,
    SimpleEffect,
    Trigger,
    Variant,
)
from engine.model.words import counted, listed, mid_sentence, titled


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


def hex_in_words(scenario: Scenario, at: Hex) -> str:
    """A hex by the name of its objective or, if it has none, by its number."""
    for objective in scenario.objectives.values():
        if objective.at == at:
            return objective.title
    return f"hex {scenario.board.number(at)}"


def _place_in_words(scenario: Scenario, place: Place) -> str:
    names = []
    if place.at:
        names.append(hex_in_words(scenario, place.at))
    if place.zone:
        names.append(name_of(scenario, "zones", place.zone))
    return " or ".join(names) or "(nowhere)"


def _force_in_words(scenario: Scenario, force: Force) -> str:
    if force.unit:
        return name_of(scenario, "units", force.unit)
    return name_of(scenario, "formations", force.formation or "")


def _hex_or_nowhere(scenario: Scenario, at: Hex | None) -> str:
    return hex_in_words(scenario, at) if at else "(nowhere)"


def _bridge_in_words(scenario: Scenario, at: Hex | None) -> str:
    """A bridge by its hex, or just by its objective if that is called a bridge already."""
    place = mid_sentence(_hex_or_nowhere(scenario, at))
    return place if "bridge" in place.lower().split() else f"the bridge at {place}"


def _units_condition_in_words(scenario: Scenario, condition: SimpleCondition) -> str:
    if condition.destroyed:
        return f"{_force_in_words(scenario, condition.destroyed)} is destroyed"
    if condition.exited:
        return f"{_force_in_words(scenario, condition.exited)} has left the map"
    if condition.spotted:
        return f"{_force_in_words(scenario, condition.spotted)} is spotted"
    if near := condition.near:
        nearness = f"within {counted(near.within, 'hex', 'hexes')} of" if near.within else "at"
        return f"{_force_in_words(scenario, near)} is {nearness} {_hex_or_nowhere(scenario, near.at)}"
    return "(unknown)"


def _condition_in_words(scenario: Scenario, condition: SimpleCondition) -> str:
    if place := condition.holds or condition.enters:
        return f"{name_of(scenario, 'sides', place.side)} {condition.kind} {_place_in_words(scenario, place)}"
    if condition.turn:
        return f"turn {condition.turn.turn} has come"
    if condition.before:
        return f"it is before turn {condition.before.turn}"
    if condition.losses:
        return f"{name_of(scenario, 'sides', condition.losses.side)} has lost {condition.losses.share}%"
    if condition.fired:
        return f"“{name_of(scenario, 'triggers', condition.fired.trigger)}” has fired"
    if after := condition.after:
        return f"“{name_of(scenario, 'triggers', after.trigger)}” fired {counted(after.turns, 'turn')} ago"
    if condition.counter:
        return f"“{condition.counter.name}” has reached {condition.counter.at_least}"
    if condition.variant:
        return f"“{name_of(scenario, 'variants', condition.variant.variant)}” was drawn"
    if condition.blown:
        return f"{_bridge_in_words(scenario, condition.blown.at)} is blown"
    if condition.goal:
        goal = scenario.goals.get(condition.goal.goal)
        if goal is None:
            return "(nothing chosen) is met"
        which = f"its goal “{goal.name}”" if goal.name and not goal.secret else "one of its goals"
        return f"{name_of(scenario, 'sides', goal.side)} has met {which}"
    if isinstance(condition, Condition):
        if condition.chance:
            return f"a {condition.chance.percent}% chance comes up"
        if condition.any_of is not None:
            return f"({' or '.join(_condition_in_words(scenario, part) for part in condition.any_of) or 'nothing'})"
        if condition.unless:
            return f"it is not so that {_condition_in_words(scenario, condition.unless)}"
    return _units_condition_in_words(scenario, condition)


def terrain_in_words(entry: str) -> str:
    """What a trigger changes terrain to, as in “there is now rough ground”."""
    plainer = {"none": "no cover", "fort": "a fort", "berm": "a berm", "mines": "a minefield", "no_works": "no works"}
    if entry in ("open", "rough"):
        return f"{entry} ground"
    return plainer.get(entry) or titled(entry).lower()


def _shift_in_words(scenario: Scenario, what: str, shift: Shift) -> str:
    whose = (
        name_of(scenario, "formations", shift.formation) if shift.formation else name_of(scenario, "sides", shift.side)
    )
    return f"{'raise' if shift.by >= 0 else 'lower'} the {what} of {whose} by {abs(shift.by)}%"


def _offer_in_words(scenario: Scenario, offer: Offer) -> str:
    price = f", for {counted(offer.price, 'point')}" if offer.price else ""
    answers = f"if yes{price}, {effects_in_words(scenario, offer.then)}"
    if offer.otherwise:
        answers += f"; if no, {effects_in_words(scenario, offer.otherwise)}"
    return f"ask {name_of(scenario, 'sides', offer.side)} “{offer.question}” ({answers})"


def _new_orders_in_words(scenario: Scenario, new: NewOrders) -> str:
    name = name_of(scenario, "formations", new.formation)
    if new.orders.stance:
        return f"order {name} to {new.orders.stance}"
    formation = scenario.formations.get(new.formation)
    if formation and formation.parent:
        return f"have {name} follow the orders of {name_of(scenario, 'formations', formation.parent)}"
    return f"leave {name} to the commander"


def _effect_in_words(scenario: Scenario, effect: SimpleEffect) -> str:
    if order := effect.release or effect.withdraw:
        return f"{effect.kind} {name_of(scenario, 'formations', order.formation)}"
    if effect.orders:
        return _new_orders_in_words(scenario, effect.orders)
    if effect.points:
        return f"award {effect.points.points:,} points to {name_of(scenario, 'sides', effect.points.side)}"
    if effect.end and effect.end.winner:
        return f"end the game in a win for {name_of(scenario, 'sides', effect.end.winner)}"
    if effect.terrain:
        return f"give {_place_in_words(scenario, effect.terrain)} {terrain_in_words(effect.terrain.to)}"
    if effect.bridge:
        verb = "blow" if effect.bridge.to == "blown" else "open"
        return f"{verb} {_bridge_in_words(scenario, effect.bridge.at)}"
    if shift := effect.supply or effect.morale:
        return _shift_in_words(scenario, effect.kind, shift)
    if new := effect.value:
        whom = f" to {name_of(scenario, 'sides', new.side)}" if new.side else ""
        return f"make {name_of(scenario, 'objectives', new.objective)} worth {counted(new.points, 'point')}{whom}"
    if effect.length:
        verb = "lengthen" if effect.length.turns >= 0 else "shorten"
        return f"{verb} the game by {counted(abs(effect.length.turns), 'turn')}"
    if effect.count:
        return f"add {effect.count.add} to “{effect.count.name}”"
    if isinstance(effect, Effect) and effect.choice:
        return _offer_in_words(scenario, effect.choice)
    plain = {"weather": "change the weather", "message": "show a message", "end": "end the game"}
    return plain.get(effect.kind, "(unknown)")


def effects_in_words(scenario: Scenario, effects: Iterable[SimpleEffect]) -> str:
    return ", then ".join(_effect_in_words(scenario, effect) for effect in effects) or "do nothing"


def trigger_in_words(scenario: Scenario, trigger: Trigger) -> str:
    """A trigger as one sentence: “When turn 3 has come: release 2nd Brigade.”"""
    opening = "Whenever" if trigger.repeats else "When"
    conditions = " and ".join(_condition_in_words(scenario, condition) for condition in trigger.when)
    return f"{opening} {conditions or 'the game begins'}: {effects_in_words(scenario, trigger.then)}."


def variant_in_words(scenario: Scenario, variant: Variant) -> str:
    """A variant as one sentence: “With a chance of 1 in 3: withdraw 2nd Brigade.”"""
    weights = sum(other.weight for other in scenario.variants.values() if other.group_key == variant.group_key)
    return f"With a chance of {variant.weight} in {weights}: {effects_in_words(scenario, variant.then)}."


def fixed_in_words(fixed: Fixed) -> str:
    """How long a formation may not move: “fixed until turn 4, or until the enemy is seen within 3 hexes”."""
    ends = []
    if fixed.until_turn:
        ends.append(f"until turn {fixed.until_turn}")
    if fixed.sighting:
        ends.append(f"until the enemy is seen within {counted(fixed.sighting, 'hex', 'hexes')}")
    return f"fixed {', or '.join(ends) or 'until it is released'}"


def arrival_in_words(scenario: Scenario, formation: str, turn_name: str) -> str:
    """When and where a formation arrives, or nothing unless it is a reinforcement or part of one."""
    reinforcement = scenario.arriving_with(formation)
    if not reinforcement or not reinforcement.arrival:
        return ""
    arrival = reinforcement.arrival
    words = f"{turn_name} {arrival.turn}" if arrival.turn else "When released"
    if arrival.entries:
        words += f", at {listed([scenario.board.number(at) for at in arrival.entries], 'or')}"
    if arrival.other_entries and arrival.entry_chosen_by == "chance":
        words += " by chance"
    if arrival.delay_chance:
        words += f", with a {arrival.delay_chance}% chance of delay"
    return words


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
    for variant in scenario.variants.values():
        known = effects_known_to(scenario, variant, side)
        is_public = variant.known_to is None and effects_known_to(scenario, variant, None) == variant.then
        if (side is None) == is_public and variant.known_to in (None, side) and (known or not variant.then):
            rules.append(SpecialRule(variant.title, variant_in_words(readable, variant.but(then=known)), ""))
    if side is not None:
        rules += _constraints(scenario, side)
    return rules


def _constraints(scenario: Scenario, side: str) -> list[SpecialRule]:
    """What a side alone may read of its fixed and hidden formations, its minefields and its leaders."""
    rules = []
    for formation in scenario.formations_of_side(side):
        if formation.fixed:
            rules.append(SpecialRule("", f"{formation.title} is {fixed_in_words(formation.fixed)}.", ""))
        if formation.hidden:
            rules.append(SpecialRule("", f"{formation.title} starts hidden.", ""))
    if minefields := scenario.sides[side].minefields:
        numbers = [scenario.board.number(at) for at in minefields]
        rules.append(SpecialRule("", f"You have hidden mines in {listed(numbers)}.", ""))
    for unit in scenario.units_of_side(side):
        if leader := unit.leader:
            role = "an ace" if leader.role == "ace" else "a leader"
            who = f"{leader.name}, {role}" if leader.name else role.capitalize()
            rules.append(SpecialRule("", f"{who} of rating {leader.rating}, is with {unit.title}.", ""))
    return rules


def _with_names_hidden(scenario: Scenario, side: str | None) -> Scenario:
    """A scenario in which each trigger that a side may not read whole is called only “another rule”."""
    triggers = dict(scenario.triggers)
    for id, trigger in scenario.triggers.items():
        if effects_known_to(scenario, trigger, side) != trigger.then:
            triggers[id] = trigger.but(name="another rule")
    return replace(scenario, triggers=triggers)
