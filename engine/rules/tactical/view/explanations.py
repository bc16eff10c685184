"""The chances, modifiers and rolls behind a tactical event, as lines of a report."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.events import Event
from engine.play.views import Facts


def _roll(chance: float, roll: float) -> str:
    return f"needs under {chance * 100:.1f}, rolls {roll * 100:.1f}"


def _shots(shots: Data, firer: str = "") -> Iterator[tuple[str, str]]:
    """Percentile dice: low rolls succeed."""
    misses = [f"{rolls[0] * 100:.0f}" for rolls in shots["rolls"] if len(rolls) == 1]
    odds = counted(len(shots["rolls"]), "shot") + "; {basic:.0%} at this range, {hit:.1%} after the tests".format(
        **shots
    )
    yield f"{firer}{shots['weapon']}", odds + f". Misses roll {', '.join(misses)}." * bool(misses)
    for aim, chance, luck in (rolls for rolls in shots["rolls"] if len(rolls) > 1):
        yield (
            "Hit",
            f"Rolls {aim * 100:.0f}. To kill it {_roll(chance, luck)}: {'success' if luck < chance else 'no effect'}.",
        )


def explain(event: Event, scenario: Scenario) -> Facts:
    facts = event.facts
    lines = Facts()

    def name(id: str, table: str = "units") -> str:
        return str(scenario.table(table)[id].title)

    if "range" in facts:
        aspect = f", at the {'front' if facts['front'] else 'flank'}" if "front" in facts else ""
        tests = ", ".join(f"{cause} {share}%" for cause, share in facts["misses"].items())
        lines += [("Range", counted(facts["range"], "hex", "hexes") + aspect), ("Miss tests", tests or "None")]
    for check in facts.get("checks", ()):
        lines.append((name(check["unit"]), f"Morale check: needs {check['needs']} or less, rolls {check['roll']}."))
    for shots in facts.get("shots", ()):
        lines += _shots(shots, f"{name(shots['unit'])}: " if "unit" in shots else "")
    for panic in facts.get("panics", ()):
        lines.append((titled(panic["side"]), f"Panics on more than {panic['needs']}, rolls {panic['roll']}."))
    if "scatter" in facts:
        lines.append(("Scatter", _roll(facts["scatter"], facts["roll"]).capitalize()))
    elif "soft" in facts:
        lines.append(("Smoke", f"Total soft attack {facts['soft']} must beat the die, which rolls {facts['roll']}."))
    elif "modifiers" in facts:
        lines += [
            ("Morale", str(facts["morale"])),
            *((titled(cause), f"{figure:+}") for cause, figure in facts["modifiers"].items()),
        ]
        lines.append(("Test", f"Needs {facts['needs']} or less, rolls {facts['roll']}."))
    elif "roll" in facts:
        lines.append(("Chance", _roll(facts["chance"], facts["roll"]).capitalize()))
    lines += [("Each piece", _roll(facts["chance"], roll).capitalize()) for roll in facts.get("rolls", ())]
    for victim in facts.get("victims", ()):
        for test in victim["tests"]:
            piece = name(test["type"], "equipment")
            odds = f"{counted(test['shells'], 'shell')}, each {test['chance']:.1%} against each {piece}"
            lines.append((name(victim["target"]), f"{odds}: {counted(test['kills'], 'kill')}."))
    for hit in facts.get("hits", ()):
        rolls = "; ".join(f"{subject} rolls {roll}, {result}" for subject, roll, result in hit["rolls"])
        lines.append((name(hit["type"], "equipment"), titled(rolls) + (". It is lost." if hit["destroyed"] else ".")))
    lines += [
        (name(side, "sides"), f"Mean of morale, control and speed: {mean}")
        for side, mean in facts.get("ratings", {}).items()
    ]
    if event.kind == "fire" and "chance" in facts:
        lines.append(("At least one kill", f"{facts['chance']:.1%}"))
    return lines + ([("Cost", counted(facts["cost"], "movement point"))] if "cost" in facts else [])
