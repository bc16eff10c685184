"""Tactical events in words."""

from engine.model.scenario import Scenario
from engine.model.wording import in_words
from engine.model.words import counted, titled
from engine.play import triggers
from engine.play.events import Event

_PLAIN = {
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
}
_FATES = {
    "fire": "is destroyed",
    "mines": "is destroyed",
    "morale": "breaks and surrenders",
    "cut off": "is cut off and surrenders",
}
_TABLES = {"unit": "units", "target": "units", "into": "units", "formation": "formations", "objective": "objectives"}
_TABLES |= dict.fromkeys(("side", "first", "winner"), "sides")


def narrate(event: Event, scenario: Scenario) -> str:
    if event.kind in triggers.NARRATED:
        return triggers.narrate(event, scenario)
    facts = event.facts
    words = {"turn": event.turn} | in_words(scenario, facts, _TABLES)
    words["kills"] = counted(facts["kills"], "kill") if facts.get("kills") else "no kills"
    return (_PLAIN.get(event.kind) or _pattern(event)).format(**words)


def _pattern(event: Event) -> str:
    """A sentence with gaps for the names. No text of a designer's goes into it."""
    facts = event.facts
    match event.kind:
        case "move" | "retreat":
            return "{unit} moves to {to}." if event.kind == "move" else "{unit} falls back to {to}."
        case "fire":
            odds = " at range {range} ({chance:.0%})" * ("chance" in facts)
            return f"{{unit}} {'opens fire on' if facts.get('auto') else 'fires at'} {{target}}{odds}: {{kills}}."
        case "bombard" if "at" not in facts:
            return "{unit} fires a barrage."
        case "bombard":
            aim = "{aimed}, but the shells land in {at}" if facts.get("aimed", facts["at"]) != facts["at"] else "{at}"
            return f"{{unit}} shells {aim}: {'{kills}' if 'kills' in facts else 'effect unseen'}."
        case "smoke" if facts["cause"] == "shells":
            return "{unit} lays smoke in {at}." if facts["laid"] else "{unit} fires smoke at {at}, but too little."
        case "smoke":
            return "A wreck burns in {at}." if facts["cause"] == "fire" else "Smoke mortars screen {at}."
        case "melee":
            return "{unit} assaults {at}, round {round}: {kills} for " + counted(facts["losses"], "loss.", "losses.")
        case "assault":
            return "{unit} carries {at}." if facts["won"] else "The assault on {at} fails."
        case "destroyed":
            return f"{{unit}} {_FATES[facts['cause']]}."
        case "strike":
            fall = f"hits {{at}}{' by mistake' * facts['mistaken']}: {{kills}}" if "at" in facts else "goes in, unseen"
            return f"An air strike for {{side}} {fall}."
        case "flak":
            result = {"missed": "and misses", "disrupted": "and disrupts it", "shot down": "and shoots it down"}
            return f"{{unit}} fires at an air strike {result[facts['result']]}."
        case "mount" if facts["landing"]:
            return "{unit} lands, and its helicopters leave."
        case "mount":
            return "{unit} mounts up." if facts["mounted"] else "{unit} dismounts."
        case "works":
            return "{unit} digs in at {at}." if facts["built"] else "{unit} clears the {works} at {at}."
        case "reorganise":
            return "{formation} spends the turn reorganising" + (", and regains morale." if facts["rallied"] else ".")
        case "defer":
            return "{formation} defers, and is passed over." if facts["passed_over"] else "{formation} defers."
        case "dispatch":
            return "{unit} adopts its new order to {duty}." if facts["passed"] else "{unit} keeps to its old order."
        case "abandon":
            return f"{{unit}} abandons {counted(facts['vehicles'], 'vehicle')}."
        case "damage":
            hits = (
                titled(hit.get("section") or hit["rolls"][-1][2]).lower() + " (lost)" * hit["destroyed"]
                for hit in facts["hits"]
            )
            return f"Damage to {{unit}}: {', '.join(hits)}."
        case _:
            return "{cause} {grade} for {winner}." if facts["winner"] else "{cause} It is a draw."
