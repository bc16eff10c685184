"""Problems with a scenario's date, fixed and hidden formations, minefields, leaders and variants."""

from collections import Counter
from collections.abc import Iterator

from engine.model.fields import read_moment
from engine.model.problems import Problem
from engine.model.scenario import Scenario
from engine.model.schema import Schema


def _unused(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """What the scenario asks for and its rules do not have."""
    remedy = "It has no effect, so take it off."
    for formation in scenario.formations.values():
        where = "deployment", formation.id
        arrival = formation.arrival
        is_uncertain = arrival is not None and bool(arrival.delay_chance or arrival.other_entries)
        if not schema.special_rules and (formation.fixed or is_uncertain):
            message = f"{formation.title} is fixed or has an uncertain arrival, which these rules lack."
            yield Problem("warning", message, remedy, *where)
        if formation.hidden and not schema.hidden_formations:
            yield Problem("warning", f"{formation.title} is to start hidden, which these rules lack.", remedy, *where)
    for side in scenario.sides.values():
        if side.minefields and not schema.hidden_minefields:
            yield Problem("warning", f"These rules lack the hidden mines of {side.title}.", remedy, "sides", side.id)
    for unit in scenario.units.values():
        if unit.leader and not schema.leaders:
            yield Problem("warning", f"{unit.title} has a leader, which these rules lack.", remedy, "units", unit.id)
    if scenario.variants and not schema.special_rules:
        yield Problem("warning", "The scenario has variants, which these rules lack.", "Delete them.", "variants")


def constraint_problems(scenario: Scenario, schema: Schema) -> Iterator[Problem]:
    """What is wrong with the limits that a scenario sets its players."""
    yield from _unused(scenario, schema)
    calendar = scenario.about.calendar
    if calendar and read_moment(calendar.start) is None:
        message = f"The scenario's date, “{calendar.start}”, cannot be read."
        yield Problem("error", message, "Write it as 1944-06-06 06:30.", "about")
    sizes = Counter(variant.group_key for variant in scenario.variants.values())
    for variant in scenario.variants.values():
        if sizes[variant.group_key] == 1:
            message = f"The variant “{variant.title}” is alone in its group, so it is always drawn."
            remedy = "Add another, even one that does nothing."
            yield Problem("warning", message, remedy, "variants", variant.id, code="lone_variant")
    for side in scenario.sides.values():
        enemy_posts = set(scenario.start_hexes().get(scenario.enemy_of(side.id), ())) if side.minefields else set()
        for at in side.minefields:
            if at in enemy_posts:
                message = f"Hidden mines of {side.title} lie where the enemy starts."
                yield Problem("error", message, "Move the mines or the enemy.", "sides", side.id, at)
