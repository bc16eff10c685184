"""Events in words, and their arithmetic."""

from engine.model.calendar import turn_in_words
from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.play.kernel.narrator import Narrator, Sentence
from engine.play.views import Facts
from engine.rules.operational.schema.orders import ASSET_TITLES
from engine.rules.operational.schema.record_fields import SCHEMA
from engine.rules.operational.schema.results import odds_name
from engine.rules.operational.schema.schedules import ground_of
from engine.rules.operational.view import weather_text

_BRIDGE_WORK = {"blow": "blows", "repair": "repairs", "build": "builds"}
_SOURCE_CHANGES = {"opened": "is open", "shut": "has shut", "grown": "has grown"}


def _weather(facts: Data) -> str:
    frost = facts.get("frost", False)
    ground = ground_of(facts["mud"] or facts.get("snow", False), frost)
    text = f"{weather_text.sky(facts['weather'], frost)}, with {weather_text.GROUNDS[ground]}"
    return f"{facts['darkness']}, {text}" if "darkness" in facts else text


def _turn(facts: Data) -> str:
    return f"{{dated_turn}}: {_weather(facts)}."


def _new_weather(facts: Data) -> str:
    return f"The weather changes: {_weather(facts)}."


def _source(facts: Data) -> str:
    return f"The supply source at {{at}} {_SOURCE_CHANGES[facts['change']]}."


def _shift(facts: Data) -> str:
    what = "supply level" if facts["what"] == "supply" else "morale"
    whose = "{formation}" if "formation" in facts else "{side}"
    verb = "falls" if facts["by"] < 0 else "rises"
    return f"The {what} of {whose} {verb} by {abs(facts['by'])}%."


def _move(facts: Data) -> str:
    return "{unit} is halted at {to}." if facts.get("halted") else "{unit} moves to {to}."


def _attack(facts: Data) -> str:
    who = "{unit} with others" if len(facts["attackers"]) > 1 else "{unit}"
    verb = "overruns" if facts["overrun"] else "attacks"
    return f"{who} {verb} {{at}} at {odds_name(facts['column'])}: {' and '.join(facts['results'])}."


def _retreat_loss(facts: Data) -> str:
    what_happens = "{unit} cannot retreat" if facts["trapped"] else "{unit} retreats unsupported"
    return f"{what_happens}, and loses a step." if facts["lost"] else f"{what_happens}."


def _bombard(facts: Data) -> str:
    return "{unit} bombards {at}, and hits." if facts["kills"] else "{unit} bombards {at}, and misses."


def _bridge(facts: Data) -> str:
    verb = _BRIDGE_WORK[facts["work"]] if facts["done"] else "fails to blow"
    return f"{{unit}} {verb} the bridge between {{at}} and {{to}}."


def _alert(facts: Data) -> str:
    gains = f"{counted(facts['steps'], 'step')} and {counted(facts['units'], 'unit')}"
    return f"{{country}} gets {counted(facts['points'], 'alert point')}: {gains}."


def _supply(facts: Data) -> str:
    if not facts["unsupplied"]:
        return "Supply for {side}: every unit has it."
    isolated = ", {isolated} isolated" if facts["isolated"] else ""
    return f"Supply for {{side}}: {counted(facts['unsupplied'], 'unit')} out of supply{isolated}."


_SENTENCES: dict[str, Sentence] = {
    "turn": _turn,
    "weather": _new_weather,
    "source": _source,
    "shift": _shift,
    "move": _move,
    "combat": _attack,
    "harried": _retreat_loss,
    "bombard": _bombard,
    "bridge": _bridge,
    "alert": _alert,
    "supply": _supply,
    "go": "The turn passes to {side}.",
    "arrive": "{unit} arrives at {at}.",
    "evolve": "{unit} becomes {into}.",
    "recover": "{unit} regains a step.",
    "withdraw": "{unit} is withdrawn.",
    "exit": "{unit} leaves the map at {at}.",
    "retreat": "{unit} falls back to {to}.",
    "entrench": "{unit} digs in.",
    "extend": "{unit} extends its move.",
    "replace": "{unit} takes a replacement.",
    "detach": "{unit} leaves a detachment.",
    "truck": "{unit} boards trucks.",
    "rail": "{unit} boards a train.",
    "sail": "{unit} goes by sea to {to}.",
    "land": "{unit} lands at {at}, losing {kills}.",
    "interdict": "{unit} interdicts {at}.",
    "carpet": "Carpet bombing of {at} destroys {kills}.",
    "destroyed": "{unit} is destroyed.",
    "leader_lost": "{leader} is lost with {unit}.",
    "mines_found": "Mines of {side} are found at {at}.",
    "razed": "The strongpoint at {at} is destroyed.",
    "cleared": "The mines at {at} are cleared.",
    "place": "{asset} of {country}: placed at {at}.",
    "lift": "{asset} of {country}: taken back from {at}.",
    "objective": "{objective} is taken by {side}.",
}
_TABLES = {
    "unit": "units",
    "formation": "formations",
    "side": "sides",
    "country": "countries",
    "objective": "objectives",
    "into": "definitions",
}


def _more_words(event: Event, scenario: Scenario) -> Data:
    """The gaps that are not filled by a fact as it stands."""
    facts = event.facts
    words = {
        "kills": counted(facts["kills"], "step") if facts.get("kills") else "nothing",
        "asset": ASSET_TITLES.get(facts.get("asset", "")),
    }
    if event.kind == "turn":
        words["dated_turn"] = turn_in_words(scenario, SCHEMA, event.turn)
    if event.kind == "combat":
        words["unit"] = scenario.units[facts["attackers"][0]].title
    return words


narrate = Narrator(_SENTENCES, _TABLES, _more_words).narrate


def _explain_combat(facts: Data, scenario: Scenario) -> Facts:
    lines = [("Strengths", f"{facts['attack']:g} against {facts['defence']:g}: {odds_name(facts['raw'])}")]
    lines += [(name, f"{added:g} of the {what}") for name, what, added in facts.get("leaders", ())]
    lines += [(name, f"{columns:+}") for name, columns in facts["shifts"]]
    column = f"{odds_name(facts['column'])} on the {titled(facts['table']).lower()} table"
    if facts["overrun"]:
        column += ", an overrun"
    lines.append(("Column", column))
    rolls = zip(facts["rolls"], facts["results"], strict=True)
    dice = ", ".join(f"{roll}{facts['modifier']:+}: {result}" for roll, result in rolls)
    if facts["isolated"]:
        dice += ", made worse by isolation"
    lines.append(("Dice", dice))
    lines += [(scenario.units[id].title, f"Loses {counted(steps, 'step')}") for id, steps in facts["hurt"].items()]
    return lines


def explain(event: Event, scenario: Scenario) -> Facts:
    """The arithmetic behind an event. Its facts may be veiled."""
    facts = event.facts
    if event.kind == "combat":
        return _explain_combat(facts, scenario)
    if facts.get("rolls"):
        return [("Needs", f"{facts['hits_on']} or more"), ("Rolled", ", ".join(map(str, facts["rolls"])))]
    if "chance" in facts:
        return [("Chance of a loss", f"{facts['chance']}%; rolled {facts['roll']}")]
    if "ops" in facts:
        return [("OPs", f"{facts['ops']:g}")]
    if "points" in facts:
        return [("Points", f"{facts['points']:g}")]
    return []
