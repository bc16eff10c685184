"""The chances, modifiers and rolls behind a tactical event, as lines of a report.

Each part of an explanation goes by the facts that are there, since a seat may have been told only some.
"""

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.play.views import Facts
from engine.rules.tactical.schema.events import ShotRolls


def _percentile_roll(chance: float, roll: float) -> str:
    return f"needs under {chance * 100:.1f}, rolls {roll * 100:.1f}"


def _title(scenario: Scenario, table: str, id: str) -> str:
    return str(scenario.table(table)[id].title)


def _range_lines(facts: Data) -> Facts:
    if "range" not in facts:
        return []
    distance = counted(facts["range"], "hex", "hexes")
    if "front" in facts:
        distance += ", at the front" if facts["front"] else ", at the flank"
    tests = ", ".join(f"{cause} {share}%" for cause, share in facts["misses"].items())
    bonuses = [(titled(cause), f"Hit chances are {bonus}% higher") for cause, bonus in facts.get("bonuses", {}).items()]
    return [("Range", distance), *bonuses, ("Miss tests", tests or "None")]


def _shot_lines(shots: ShotRolls, scenario: Scenario) -> Facts:
    """A line for a weapon with its misses, and one for each hit. The dice are percentile, and low rolls succeed."""
    heading = shots["weapon"]
    if "unit" in shots:
        heading = f"{_title(scenario, 'units', shots['unit'])}: {heading}"
    misses = []
    hits = []
    for hit_roll, *to_kill in shots["rolls"]:
        if not to_kill:
            misses.append(f"{hit_roll * 100:.0f}")
            continue
        chance, roll = to_kill
        result = "success" if roll < chance else "no effect"
        hits.append(("Hit", f"Rolls {hit_roll * 100:.0f}. To kill it {_percentile_roll(chance, roll)}: {result}."))
    number = counted(len(shots["rolls"]), "shot")
    text = f"{number}; {shots['basic']:.0%} at this range, {shots['hit']:.1%} after the tests"
    if misses:
        text += f". Misses roll {', '.join(misses)}."
    return [(heading, text), *hits]


def _fighting_lines(facts: Data, scenario: Scenario) -> Facts:
    """The shots of a volley or of a round of an assault, with its checks before and after."""
    lines = []
    for check in facts.get("checks", ()):
        led = f" (with {check['led']:+} for a leader)" if "led" in check else ""
        text = f"Morale check: needs {check['needs']} or less{led}, rolls {check['roll']}."
        lines.append((_title(scenario, "units", check["unit"]), text))
    for shots in facts.get("shots", ()):
        lines += _shot_lines(shots, scenario)
    for panic in facts.get("panics", ()):
        lines.append((titled(panic["side"]), f"Panics on more than {panic['needs']}, rolls {panic['roll']}."))
    return lines


def _roll_lines(facts: Data) -> Facts:
    """The event's one roll, whatever it was for."""
    if "roll" not in facts:
        return []
    roll = facts["roll"]
    if "scatter" in facts:
        return [("Scatter", _percentile_roll(facts["scatter"], roll).capitalize())]
    if "soft" in facts:
        return [("Smoke", f"Total soft attack {facts['soft']} must beat the die, which rolls {roll}.")]
    if "modifiers" in facts:
        modifiers = [(titled(cause), f"{figure:+}") for cause, figure in facts["modifiers"].items()]
        return [
            ("Morale", str(facts["morale"])),
            *modifiers,
            ("Test", f"Needs {facts['needs']} or less, rolls {roll}."),
        ]
    return [("Chance", _percentile_roll(facts["chance"], roll).capitalize())]


def _harm_lines(facts: Data, scenario: Scenario) -> Facts:
    """What mines, shells or hits did to each piece."""
    lines = []
    for roll in facts.get("rolls", ()):
        lines.append(("Each piece", _percentile_roll(facts["chance"], roll).capitalize()))
    for victim in facts.get("victims", ()):
        for test in victim["tests"]:
            piece = _title(scenario, "equipment", test["type"])
            odds = f"{counted(test['shells'], 'shell')}, each {test['chance']:.1%} against each {piece}"
            lines.append((_title(scenario, "units", victim["target"]), f"{odds}: {counted(test['kills'], 'kill')}."))
    for hit in facts.get("hits", ()):
        rolls = "; ".join(f"{subject} rolls {roll}, {result}" for subject, roll, result in hit["rolls"])
        ending = ". It is lost." if hit["destroyed"] else "."
        lines.append((_title(scenario, "equipment", hit["type"]), titled(rolls) + ending))
    return lines


def explain(event: Event, scenario: Scenario) -> Facts:
    """The arithmetic of an event, in the order in which it was done."""
    facts = event.facts
    lines = _range_lines(facts) + _fighting_lines(facts, scenario) + _roll_lines(facts) + _harm_lines(facts, scenario)
    for side, mean in facts.get("ratings", {}).items():
        lines.append((_title(scenario, "sides", side), f"Mean of morale, control and speed: {mean}"))
    if event.kind == "fire" and "chance" in facts:
        lines.append(("At least one kill", f"{facts['chance']:.1%}"))
    if "cost" in facts:
        lines.append(("Cost", counted(facts["cost"], "movement point")))
    return lines
