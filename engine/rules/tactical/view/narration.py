"""Tactical events in words."""

from functools import partial

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.play.kernel.narrator import Narrator, Sentence

_FATES = {
    "fire": "is destroyed",
    "mines": "is destroyed",
    "morale": "breaks and surrenders",
    "cut off": "is cut off and surrenders",
    "drowned": "is lost in the water",
}
_FLAK_RESULTS = {"missed": "and misses", "disrupted": "and disrupts it", "shot down": "and shoots it down"}


def _fire(facts: Data) -> str:
    verb = "opens fire on" if facts.get("auto") else "fires at"
    odds = " at range {range} ({chance:.0%})" if "chance" in facts else ""
    return f"{{unit}} {verb} {{target}}{odds}: {{kills}}."


def _bombard(facts: Data) -> str:
    if "at" not in facts:
        return "{unit} fires a barrage."
    scattered = "aimed" in facts and facts["aimed"] != facts["at"]
    aim = "{aimed}, but the shells land in {at}" if scattered else "{at}"
    effect = "{kills}" if "kills" in facts else "effect unseen"
    return f"{{unit}} shells {aim}: {effect}."


def _smoke(facts: Data) -> str:
    if facts["cause"] == "shells":
        return "{unit} lays smoke in {at}." if facts["laid"] else "{unit} fires smoke at {at}, but too little."
    return "A wreck burns in {at}." if facts["cause"] == "fire" else "Smoke mortars screen {at}."


def _melee(facts: Data) -> str:
    return "{unit} assaults {at}, round {round}: {kills} for " + counted(facts["losses"], "loss.", "losses.")


def _assault(facts: Data) -> str:
    return "{unit} carries {at}." if facts["won"] else "The assault on {at} fails."


def _strike(facts: Data) -> str:
    if "at" not in facts:
        return "An air strike for {side} goes in, unseen."
    if facts["mistaken"]:
        return "An air strike for {side} hits {at} by mistake: {kills}."
    return "An air strike for {side} hits {at}: {kills}."


def _mount(facts: Data) -> str:
    if facts["landing"]:
        return "{unit} lands, and its helicopters leave."
    return "{unit} mounts up." if facts["mounted"] else "{unit} dismounts."


def _works(facts: Data) -> str:
    return "{unit} digs in at {at}." if facts["built"] else "{unit} clears the {works} at {at}."


def _reorganise(facts: Data) -> str:
    if facts["rallied"]:
        return "{formation} spends the turn reorganising, and regains morale."
    return "{formation} spends the turn reorganising."


def _defer(facts: Data) -> str:
    return "{formation} defers, and is passed over." if facts["passed_over"] else "{formation} defers."


def _order_test(facts: Data) -> str:
    return "{unit} adopts its new order to {duty}." if facts["passed"] else "{unit} keeps to its old order."


def _damage(facts: Data) -> str:
    parts = []
    for hit in facts["hits"]:
        # Without a section, the part is the result of the last roll.
        _, _, last_result = hit["rolls"][-1]
        part = titled(hit.get("section", last_result)).lower()
        parts.append(f"{part} (lost)" if hit["destroyed"] else part)
    return f"Damage to {{unit}}: {', '.join(parts)}."


def _shift(what: str, facts: Data) -> str:
    whose = "{formation}" if "formation" in facts else "{side}"
    verb = "falls" if facts["points"] < 0 else "rises"
    return f"The {what} of {whose} {verb} by {abs(facts['points'])}."


def _minefield(facts: Data) -> str:
    return "{unit} finds a hidden minefield at {at}." if "unit" in facts else "The minefield at {at} has been found."


def _leader_lost(facts: Data) -> str:
    return "{name} is lost with {unit}." if facts["name"] else "The {role} of {unit} is lost with it."


_SENTENCES: dict[str, Sentence] = {
    "turn": "Turn {turn}.",
    "initiative": "The first go falls to {first}.",
    "arrive": "{unit} arrives at {at}.",
    "exit": "{unit} leaves by the exit at {at}.",
    "flee": "{unit} flees the map at {at}.",
    "withdraw": "{unit} is withdrawn.",
    "objective": "{objective} is taken by {side}.",
    "merge": "The last of {unit} joins {into}.",
    "revealed": "{unit} is no longer hidden.",
    "resupply": "{unit} is resupplied.",
    "mines": "{unit} runs into mines at {at}: {kills}.",
    "shaken": "The morale of {formation} falls to {morale}.",
    "no_target": "An air strike finds no target.",
    "loiter": "The aircraft loiter, to strike in a later turn.",
    "weather": "The weather changes: {lighting}, precipitation {precipitation}, {ground} ground.",
    "move": "{unit} moves to {to}.",
    "retreat": "{unit} falls back to {to}.",
    "destroyed": lambda facts: f"{{unit}} {_FATES[facts['cause']]}.",
    "flak": lambda facts: f"{{unit}} fires at an air strike {_FLAK_RESULTS[facts['result']]}.",
    "abandon": lambda facts: f"{{unit}} abandons {counted(facts['vehicles'], 'vehicle')}.",
    "supply": partial(_shift, "supply"),
    "morale": partial(_shift, "morale"),
    "minefield": _minefield,
    "leader_lost": _leader_lost,
    "fire": _fire,
    "bombard": _bombard,
    "smoke": _smoke,
    "melee": _melee,
    "assault": _assault,
    "strike": _strike,
    "mount": _mount,
    "works": _works,
    "reorganise": _reorganise,
    "defer": _defer,
    "dispatch": _order_test,
    "damage": _damage,
}
_TABLES = {
    "unit": "units",
    "target": "units",
    "into": "units",
    "formation": "formations",
    "objective": "objectives",
    "side": "sides",
    "first": "sides",
}


def _more_words(event: Event, scenario: Scenario) -> Data:
    """The number of kills, as words."""
    kills = event.facts.get("kills")
    return {"kills": counted(kills, "kill") if kills else "no kills"}


narrate = Narrator(_SENTENCES, _TABLES, _more_words).narrate
