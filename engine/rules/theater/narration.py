"""Events in words, and their arithmetic."""

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.wording import in_words
from engine.model.words import counted
from engine.play import triggers
from engine.play.events import Event
from engine.play.views import Facts

_PLAIN = {
    "go": "{side} gives its orders.",
    "travel": "{unit} travels to {to}.",
    "maneuver": "{unit} maneuvers to {to}.",
    "advance": "{unit} advances to {to}.",
    "retreat": "{unit} retreats to {to}.",
    "trapped": "{unit} has nowhere to retreat, and loses {items}.",
    "destroyed": "{unit} is destroyed.",
    "withdraw": "{unit} is withdrawn.",
    "strike": "Air strikes hit {unit}.",
    "landing": "{unit} lands at {at}.",
    "sent": "{unit} is sent to {campaign}.",
    "assault": "{side} attacks {campaign}.",
    "campaign": "{campaign}: the campaign is won by {side}.",
    "convoy": "{convoy} arrives for {side}, with losses of {share}%.",
    "raids": "Raids by {side} destroy {aircraft} aircraft and {supplies} of supply.",
    "invasion": "{side} invades {country}, which asks for help.",
    "peace": "{country} makes a separate peace.",
    "air": "In the air, {side} claims {claimed} kills, and has {support} points of close support.",
    "score": "The victory level is {level}.",
}
_TABLES = {
    "unit": "units",
    "side": "sides",
    "winner": "sides",
    "country": "countries",
    "campaign": "campaigns",
    "convoy": "convoys",
}


def _pattern(event: Event) -> str:
    """A sentence with gaps for the names. No text of a designer's goes into it."""
    facts = event.facts
    match event.kind:
        case "turn":
            return (
                f"Turn {event.turn}, day {facts['day']} {'PM' if facts['pm'] else 'AM'}: "
                f"{' and '.join(facts['weather'])}."
            )
        case "combat":
            who = (
                "{unit}"
                + " with others" * (len(facts["attackers"]) > 1)
                + (" assaults" if facts["assault"] else " attacks")
            )
            result = "holds" if facts["holding"] else "gives way"
            return (
                f"{who} {{at}}. Attackers test {facts['ratios'][0]}%, "
                f"and defenders {facts['ratios'][1]}%. The defence {result}."
            )
        case "abort":
            return "{unit} aborts its landing: {at} is " + ("not next to the sea." if facts["inland"] else "full.")
        case "arrive":
            return "{unit} arrives at {at}" + ", disrupted by a raid" * bool(facts["raided"]) + "."
    return "{cause} Victory for {winner}." if facts["winner"] else "{cause} It is a draw."


def narrate(event: Event, scenario: Scenario) -> str:
    if event.kind in triggers.NARRATED:
        return triggers.narrate(event, scenario)
    facts = event.facts | ({"unit": event.facts["attackers"][0]} if event.kind == "combat" else {})
    words = in_words(scenario, facts, _TABLES)
    if event.kind == "trapped":
        words["items"] = counted(facts["items"], "item") if "items" in facts else "equipment"
    pattern = _PLAIN.get(event.kind) or _pattern(event)
    return pattern.format(**words)


def _combat(facts: Data, scenario: Scenario) -> Facts:
    def both(key: str, unit: str = "") -> str:
        attackers, defenders = ("not known" if figure is None else f"{figure:g}{unit}" for figure in facts[key])
        return f"Attackers {attackers}, defenders {defenders}"

    def party(ids: list[str]) -> str:
        return ", ".join(scenario.units[id].title for id in ids) if all(ids) else counted(len(ids), "unit")

    return [
        ("Attackers", party(facts["attackers"])),
        ("Defenders", party(facts["defenders"])),
        ("Artillery", both("artillery")),
        ("Tested by it", both("artillery_ratios", "%")),
        ("Lethality", both("lethality")),
        ("Tested by that", both("ratios", "%")),
        ("Items lost", both("items")),
    ]


def explain(event: Event, scenario: Scenario) -> Facts:
    facts = event.facts
    if event.kind == "combat":
        return _combat(facts, scenario)
    titles = {
        "mps": "MPs",
        "lost": "Aircraft lost",
        "hits": "Sub-units hit",
        "items": "Items lost",
        "share": "Equipment lost (%)",
    }
    lines = [(title, str(facts[key])) for key, title in titles.items() if key in facts]
    return lines + [
        (f"Strikes on {name}", str(count))
        for name, count in zip(("airbases", "supply", "troops"), facts.get("strikes", ()), strict=False)
    ]
