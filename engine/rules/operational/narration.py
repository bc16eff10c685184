"""Events in words, and their arithmetic."""

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.wording import in_words
from engine.model.words import counted, titled
from engine.play import triggers
from engine.play.events import Event
from engine.play.views import Facts
from engine.rules.operational.assets import TITLES
from engine.rules.operational.results import odds_name

_PLAIN = {
    "go": "The turn passes to {side}.",
    "arrive": "{unit} arrives at {at}.",
    "evolve": "{unit} becomes {into}.",
    "recover": "{unit} regains a step.",
    "withdraw": "{unit} is withdrawn.",
    "retreat": "{unit} falls back to {to}.",
    "entrench": "{unit} digs in.",
    "extend": "{unit} extends its move.",
    "replace": "{unit} takes a replacement.",
    "detach": "{unit} leaves a detachment.",
    "truck": "{unit} boards trucks.",
    "rail": "{unit} boards a train.",
    "land": "{unit} lands at {at}, losing {kills}.",
    "interdict": "{unit} interdicts {at}.",
    "carpet": "Carpet bombing of {at} destroys {kills}.",
    "destroyed": "{unit} is destroyed.",
    "razed": "The strongpoint at {at} is destroyed.",
    "cleared": "The mines at {at} are cleared.",
    "place": "{asset} of {country}: placed at {at}.",
    "lift": "{asset} of {country}: taken back from {at}.",
    "objective": "{objective} is taken by {side}.",
}
_TABLES = {
    "unit": "units",
    "side": "sides",
    "winner": "sides",
    "country": "countries",
    "objective": "objectives",
    "into": "definitions",
}
_DONE = {"blow": "blows", "repair": "repairs", "build": "builds"}


def _pattern(event: Event) -> str:
    """A sentence with gaps for the names. No text of a designer's goes into it."""
    facts = event.facts
    match event.kind:
        case "turn":
            return f"Turn {event.turn}: {facts['weather']}, with {'mud' if facts['mud'] else 'good ground'}."
        case "move":
            return "{unit} is halted at {to}." if facts.get("halted") else "{unit} moves to {to}."
        case "combat":
            result: str = (
                f"{'overruns' if facts['overrun'] else 'attacks'} {{at}} at {odds_name(facts['column'])}: "
                f"{' and '.join(facts['results'])}"
            )
            return f"{{unit}}{' with others' * (len(facts['attackers']) > 1)} {result}."
        case "harried":
            return (
                "{unit} "
                + ("cannot retreat" if facts["trapped"] else "retreats unsupported")
                + ", and loses a step" * bool(facts["lost"])
                + "."
            )
        case "bombard":
            return f"{{unit}} bombards {{at}}, and {'hits' if facts['kills'] else 'misses'}."
        case "bridge":
            return (
                f"{{unit}} {_DONE[facts['work']] if facts['done'] else 'fails to blow'} "
                f"the bridge between {{at}} and {{to}}."
            )
        case "alert":
            return "{country} gets " + (
                f"{counted(facts['points'], 'alert point')}: "
                f"{counted(facts['steps'], 'step')} and {counted(facts['units'], 'unit')}."
            )
        case "supply":
            cut_off = (
                f"{counted(facts['unsupplied'], 'unit')} out of supply"
                + f", {facts['isolated']} isolated" * bool(facts["isolated"])
            )
            return f"Supply for {{side}}: {cut_off if facts['unsupplied'] else 'every unit has it'}."
    return "{cause} {grade} for {winner}." if facts["winner"] else "{cause} It is a draw."


def narrate(event: Event, scenario: Scenario) -> str:
    if event.kind in triggers.NARRATED:
        return triggers.narrate(event, scenario)
    facts = event.facts | ({"unit": event.facts["attackers"][0]} if event.kind == "combat" else {})
    words = in_words(scenario, facts, _TABLES)
    words |= {
        "kills": counted(facts["kills"], "step") if facts.get("kills") else "nothing",
        "asset": TITLES.get(facts.get("asset", "")),
    }
    return (_PLAIN.get(event.kind) or _pattern(event)).format(**words)


def _combat(facts: Data, scenario: Scenario) -> Facts:
    dice = ", ".join(
        f"{roll}{facts['modifier']:+}: {result}" for roll, result in zip(facts["rolls"], facts["results"], strict=True)
    )
    return [
        ("Strengths", f"{facts['attack']:g} against {facts['defence']:g}: {odds_name(facts['raw'])}"),
        *((name, f"{shift:+}") for name, shift in facts["shifts"]),
        (
            "Column",
            f"{odds_name(facts['column'])} on the {titled(facts['table']).lower()} table"
            + ", an overrun" * facts["overrun"],
        ),
        ("Dice", dice + ", made worse by isolation" * facts["isolated"]),
        *((scenario.units[id].title, f"Loses {counted(steps, 'step')}") for id, steps in facts["hurt"].items()),
    ]


def explain(event: Event, scenario: Scenario) -> Facts:
    facts = event.facts
    if event.kind == "combat":
        return _combat(facts, scenario)
    if facts.get("rolls"):
        return [("Needs", f"{facts['hits_on']} or more"), ("Rolled", ", ".join(map(str, facts["rolls"])))]
    if "chance" in facts:
        return [("Chance of a loss", f"{facts['chance']}%; rolled {facts['roll']}")]
    return [(title, f"{facts[key]:g}") for key, title in (("ops", "OPs"), ("points", "Points")) if key in facts]
