"""The events that come from a scenario's triggers, goals and special rules, in words."""

from collections.abc import Callable

from engine.grid.hexes import Hex
from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.victory_wording import goal_in_words
from engine.model.wording import hex_in_words, terrain_in_words
from engine.model.words import counted
from engine.play.events import Event


def _points(facts: Data, scenario: Scenario) -> str:
    return f"An award of {facts['points']:,} points goes to {scenario.sides[facts['side']].title}."


def _goal(facts: Data, scenario: Scenario) -> str:
    goal = scenario.goals[facts["goal"]]
    fate = "met" if facts["met"] else "missed"
    return f"A goal is {fate} by {scenario.sides[goal.side].title}: {goal_in_words(scenario, goal, goal.side)}"


def _ground(facts: Data, scenario: Scenario) -> str:
    place = hex_in_words(scenario, Hex(*facts["at"]))
    if facts["change"] == "bridge_blown":
        return f"The bridge at {place} is blown."
    if facts["change"] == "bridge_whole":
        return f"A bridge is open at {place}."
    return f"There is now {terrain_in_words(facts['change'])} {'at' if facts['hexes'] == 1 else 'around'} {place}."


def _worth(facts: Data, scenario: Scenario) -> str:
    whom = f" to {scenario.sides[facts['side']].title}" if facts["side"] else ""
    return f"{scenario.objectives[facts['objective']].title} is now worth {counted(facts['points'], 'point')}{whom}."


def _chosen(facts: Data, scenario: Scenario) -> str:
    answer = "yes" if facts["yes"] else "no"
    price = f", and pays {counted(facts['price'], 'point')}" if facts["price"] else ""
    return f"{' '.join(facts['question'].split())} {scenario.sides[facts['side']].title} says {answer}{price}.".strip()


def _entry(facts: Data, scenario: Scenario) -> str:
    return (
        f"{scenario.formations[facts['formation']].title} will come in at {hex_in_words(scenario, Hex(*facts['at']))}."
    )


_SENTENCES: dict[str, Callable[[Data, Scenario], str]] = {
    "trigger": lambda facts, scenario: f"Trigger: {scenario.triggers[facts['trigger']].title}.",
    "message": lambda facts, _: " ".join(facts["text"].split()) or "An empty message.",
    "variant": lambda facts, scenario: f"Variant: {scenario.variants[facts['variant']].title}.",
    "freed": lambda facts, scenario: f"{scenario.formations[facts['formation']].title} is free to move.",
    "delayed": lambda facts, scenario: f"{scenario.formations[facts['formation']].title} is delayed.",
    "length": lambda facts, _: f"The game now ends after turn {facts['last_turn']}.",
    "points": _points,
    "goal": _goal,
    "ground": _ground,
    "worth": _worth,
    "chosen": _chosen,
    "entry": _entry,
}
NARRATED = tuple(_SENTENCES)


def narrate(event: Event, scenario: Scenario) -> str:
    """An event of one of the kinds in `NARRATED`, in a sentence."""
    return _SENTENCES[event.kind](event.facts, scenario)
