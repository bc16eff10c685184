"""Events in words, and their arithmetic."""

from functools import partial

from engine.model.calendar import turn_in_words
from engine.model.fields import Data
from engine.model.records import Leader
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.events import Event
from engine.play.kernel.narrator import Narrator, Sentence
from engine.play.views import Facts
from engine.rules.theater.schema.record_fields import SCHEMA
from engine.rules.theater.view import unit_text

_GROUNDS = {
    "firm": "The ground is firm.",
    "frozen": "The ground is frozen.",
    "snow": "Snow lies.",
    "mud": "The ground is mud.",
}


def _turn(facts: Data) -> str:
    half = "PM" if facts["pm"] else "AM"
    sentence = f"{{dated_turn}}, day {{day}} {half}: {' and '.join(facts['weather'])}."
    return f"{sentence} {_GROUNDS[facts['ground']]}" if "ground" in facts else sentence


def _weather(facts: Data) -> str:
    light = "night" if facts["night"] else "day"
    return (
        f"It is now a {' and '.join(facts['weather']).replace('storms', 'stormy')} {light}. {_GROUNDS[facts['ground']]}"
    )


def _shift(what: str, facts: Data) -> str:
    subject = "The readiness of {formation}" if "formation" in facts else f"The {what} of {{side}}"
    return f"{subject} {'falls' if facts['by'] < 0 else 'rises'} by {abs(facts['by'])}."


def _invasion(facts: Data) -> str:
    answer = "fights alone" if facts.get("alone") else "asks for help"
    return f"{{side}} invades {{country}}, which {answer}."


def _attack(facts: Data) -> str:
    who = "{unit} with others" if len(facts["attackers"]) > 1 else "{unit}"
    verb = "assaults" if facts["assault"] else "attacks"
    result = "holds" if facts["holding"] else "gives way"
    return f"{who} {verb} {{at}}. Attackers test {{ratios[0]}}%, and defenders {{ratios[1]}}%. The defence {result}."


def _abort(facts: Data) -> str:
    fault = "not next to the sea" if facts["inland"] else "full"
    return f"{{unit}} aborts its landing: {{at}} is {fault}."


def _arrive(facts: Data) -> str:
    return "{unit} arrives at {at}, disrupted by a raid." if facts["raided"] else "{unit} arrives at {at}."


_SENTENCES: dict[str, Sentence] = {
    "turn": _turn,
    "combat": _attack,
    "abort": _abort,
    "arrive": _arrive,
    "go": "{side} gives its orders.",
    "travel": "{unit} travels to {to}.",
    "maneuver": "{unit} maneuvers to {to}.",
    "advance": "{unit} advances to {to}.",
    "retreat": "{unit} retreats to {to}.",
    "trapped": "{unit} has nowhere to retreat, and loses {items}.",
    "destroyed": "{unit} is destroyed.",
    "withdraw": "{unit} is withdrawn.",
    "exit": "{unit} leaves the map at {at}.",
    "strike": "Air strikes hit {unit}.",
    "landing": "{unit} lands at {at}.",
    "sent": "{unit} is sent to {campaign}.",
    "assault": "{side} attacks {campaign}.",
    "campaign": "{campaign}: the campaign is won by {side}.",
    "convoy": "{convoy} arrives for {side}, with losses of {share}%.",
    "raids": "Raids by {side} destroy {aircraft} aircraft and {supplies} of supply.",
    "invasion": _invasion,
    "appeal": "{country} asks for help.",
    "weather": _weather,
    "supply": partial(_shift, "stockpile"),
    "morale": partial(_shift, "national morale"),
    "mines": "{unit} runs into mines at {at}.",
    "leader_lost": "{leader} is lost with {unit}.",
    "peace": "{country} makes a separate peace.",
    "air": "In the air, {side} claims {claimed} kills, and has {support} points of close support.",
    "score": "The victory level is {level}.",
}
_TABLES = {
    "unit": "units",
    "side": "sides",
    "country": "countries",
    "campaign": "campaigns",
    "convoy": "convoys",
    "formation": "formations",
}
_FIGURE_TITLES = {
    "mps": "MPs",
    "lost": "Aircraft lost",
    "hits": "Sub-units hit",
    "items": "Items lost",
    "share": "Equipment lost (%)",
}
_STRIKE_TARGETS = "airbases", "supply", "troops"


def _more_words(event: Event, scenario: Scenario) -> Data:
    """The words for the gaps that no fact fills as it stands."""
    facts = event.facts
    if event.kind == "combat" and "guise" not in facts:
        first = facts["attackers"][0]
        return {"unit": scenario.units[first].title} if first else {}
    if event.kind == "turn":
        return {"dated_turn": turn_in_words(scenario, SCHEMA, event.turn)}
    if event.kind == "leader_lost":
        named = scenario.units[facts["unit"]].leader or Leader()
        return {"leader": named.name or f"The {named.role}"}
    if event.kind == "trapped":
        return {"items": counted(facts["items"], "item") if "items" in facts else "equipment"}
    return {}


narrate = Narrator(_SENTENCES, _TABLES, _more_words).narrate


def _explain_combat(facts: Data, scenario: Scenario) -> Facts:
    def both(key: str, unit: str = "") -> str:
        attackers, defenders = ("not known" if figure is None else f"{figure:g}{unit}" for figure in facts[key])
        return f"Attackers {attackers}, defenders {defenders}"

    def party(ids: list[str]) -> str:
        return ", ".join(scenario.units[id].title for id in ids) if all(ids) else counted(len(ids), "unit")

    led = {"Attackers' leaders": facts.get("attack_leaders"), "Defenders' leaders": facts.get("defence_leaders")}
    return [
        ("Attackers", party(facts["attackers"])),
        ("Defenders", party(facts["defenders"])),
        *((title, unit_text.leadership(scenario, helpers)) for title, helpers in led.items() if helpers),
        ("Artillery", both("artillery")),
        ("Tested by it", both("artillery_ratios", "%")),
        ("Lethality", both("lethality")),
        ("Tested by that", both("ratios", "%")),
        ("Items lost", both("items")),
    ]


def explain(event: Event, scenario: Scenario) -> Facts:
    """The figures of an event, or those that a seat has learned."""
    facts = event.facts
    if event.kind == "combat":
        return _explain_combat(facts, scenario)
    lines = [(title, str(facts[key])) for key, title in _FIGURE_TITLES.items() if key in facts]
    for target, count in zip(_STRIKE_TARGETS, facts.get("strikes", ()), strict=False):
        lines.append((f"Strikes on {target}", str(count)))
    return lines
