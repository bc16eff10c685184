"""Events in words, and their arithmetic."""

from engine.grid.hexes import Hex
from engine.model.calendar import turn_in_words
from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.play.kernel.narrator import Narrator
from engine.play.views import Facts
from engine.rules.skirmish.schema.record_fields import SCHEMA
from engine.rules.skirmish.view.stories import front_page
from engine.rules.skirmish.view.unit_text import class_name

_SENTENCES = {
    "news": "{paper}: {headline}",
    "turn": "{day}: the weather is {weather}.",
    "declaration": "War is declared. The order of play is {order}.",
    "go": "{country} takes its turn.",
    "place": "{unit} sets up in {to}.",
    "ready": "{country} has set up.",
    "idle": "{country} has no unit in the field, so gets no movement orders.",
    "finished": "{unit} is ready to leave {marker}.",
    "return": "{unit} returns to the field in {to}.",
    "orders": "{division} of {country} has {moves} today.",
    "move": "{unit} moves to {to}.",
    "displace": "{unit} is forced out to {to}.",
    "arrive": "{unit} arrives in {at}.",
    "sighted": "{unit} is sighted in {at}.",
    "exit": "{unit} leaves the map at {at}.",
    "withdraw": "{unit} is withdrawn.",
    "mines": "{unit} runs into mines in {at}, and is {result}.",
    "objective": "{side} takes {objective}.",
    "leader_lost": "{leader} is lost with {unit}.",
    "morale": "The morale of {country} {trend}.",
    "supply": "The supply of {division} {trend}, by {moves_a_day} a day.",
    "weather": "The weather is now {weather}.",
    "announce": "{country} announces fire from {hexes}.",
    "fire": "{unit} {effect} {target} at range {range}.",
    "return_fire": "{unit} fires back, and {effect} it.",
    "report": "{unit} is {result}.",
    "repair": "{unit} goes to {marker} for repair.",
    "rebuild": "{unit} goes to {marker} to be rebuilt.",
    "consent": "{country} {answer} the rebuilding of {unit}.",
    "destroyed": "{unit} {fate}.",
    "capture": "{unit} captures the headquarters of {country}.",
}
_EFFECTS = {"unharmed": "misses", "damaged": "damages", "destroyed": "destroys"}
_FATES = {
    "damaged": "is abandoned, with no depot to go to",
    "destroyed": "is lost",
    "scrapped": "is written off",
    "captured": "is lost in the workshops",
    "surrendered": "surrenders",
}
_TABLES = {
    "unit": "units",
    "target": "units",
    "country": "countries",
    "division": "formations",
    "marker": "markers",
    "side": "sides",
    "objective": "objectives",
}


def _unit_names(facts: Data, scenario: Scenario) -> Data:
    """The names of an event's units. They have their countries, except in a message to their own commander.

    One whose type is not known is called only a car or a tank.
    """
    names: Data = {}
    for key in "unit", "target":
        if key in facts and "addressed" not in facts:
            unit = scenario.units[facts[key]]
            names[key] = f"{unit.title} ({scenario.countries[scenario.country_of(unit) or ''].title})"
    if "unit_guise" in facts:
        country, is_car = facts["unit_guise"]
        article = "An" if is_car else "A"
        names["unit"] = f"{article} {class_name(is_car)} of {scenario.countries[country].title}"
    return names


def _more_words(event: Event, scenario: Scenario) -> Data:
    """The words for the gaps that no fact fills as it stands."""
    facts = event.facts
    if event.kind == "news":
        paper = front_page(facts, scenario)
        lead_story = paper.sections[0].stories[0]
        return {"paper": paper.name, "headline": lead_story.headline}
    if event.kind == "turn":
        return {"day": turn_in_words(scenario, SCHEMA, event.turn, "Day")}
    return _unit_names(facts, scenario) | {
        "moves": counted(facts.get("moves", 0), "move"),
        "order": ", ".join(scenario.countries[id].title for id in facts.get("order", ())),
        "hexes": ", ".join(scenario.board.number(Hex(*at)) for at in facts.get("hexes", ())) or "hiding",
        "leader": facts.get("name") or "A leader",
        "trend": "falls" if facts.get("change", 0) < 0 else "rises",
        "moves_a_day": counted(abs(facts.get("change", 0)), "move"),
        "effect": _EFFECTS.get(facts.get("result", "")),
        "answer": "agrees to" if facts.get("agree") else "refuses",
        "fate": _FATES.get(facts.get("cause", "")),
    }


narrate = Narrator(_SENTENCES, _TABLES, _more_words).narrate


def _explain_rolls(facts: Data) -> Facts:
    hit_roll, *destroy_rolls = facts["rolls"]
    lines = [("To hit", f"{facts['hit']}%; rolled {hit_roll}")]
    return lines + [("To destroy", f"{facts['destroy']}%; rolled {roll}") for roll in destroy_rolls]


def _explain_shot(facts: Data) -> Facts:
    parts = dict(facts["parts"])
    lines = [(f"At range {facts['range']}", f"{parts.pop('range')}%")]
    lines += [(titled(name), f"{figure:+}%") for name, figure in parts.items() if figure]
    return lines + _explain_rolls(facts)


def _explain_moves(facts: Data) -> Facts:
    lines = [("Basic moves", str(facts["base"])), (f"A roll of 1 to {facts['die']}", f"{facts['roll']:+}")]
    causes = "weather", "morale", "season", "supply"
    return lines + [(titled(name), f"{facts[name]:+}") for name in causes if facts.get(name)]


def _explain_news(facts: Data, scenario: Scenario) -> Facts:
    slant = f"Propaganda for {scenario.sides[facts['flattered']].title}" if facts["flattered"] else "True"
    moods = [(scenario.countries[id].title, f"Morale is truly {band}") for id, band in facts["true_moods"].items()]
    return [("World news", slant), *moods]


def explain(event: Event, scenario: Scenario) -> Facts:
    """The figures of an event. It goes by the facts, not the kind, since a seat may not have learned them all."""
    facts = event.facts
    if "parts" in facts:
        return _explain_shot(facts)
    if "rolls" in facts:
        return _explain_rolls(facts)
    if "roll" in facts:
        return _explain_moves(facts)
    if "true_losses" in facts:
        return _explain_news(facts, scenario)
    titles = {"moves": "Moves", "days": "Days of work"}
    return [(title, str(facts[key])) for key, title in titles.items() if key in facts]
