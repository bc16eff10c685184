"""A summary of the work so far: the map, each side's goals, formations and equipment, and what is left to do."""

from collections import Counter

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from engine.model.calendar import date_in_words
from engine.model.fields import describe, references
from engine.model.problems import errors
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.victory.briefing import goal_sentences, victory_terms
from engine.play.views import Facts
from studio.document.document import Document
from studio.widgets.parts import FactSheet, column, label, scrolling

_MOST_FORMATIONS_LISTED = 60
_LONGEST_TITLE = 40


def _scenario_facts(document: Document) -> Facts:
    scenario = document.scenario
    grid = document.board.grid
    length = counted(document.staff.length(), document.ruleset.turn_name.lower())
    if scenario.about.overtime:
        length += f", and up to {scenario.about.overtime} more"
    points = sum(flag.value for flag in document.pieces.flags)
    problems = document.checker.problems
    error_count = len(errors(problems))
    if date := date_in_words(scenario, document.ruleset.schema, 1):
        length += f", from {date}"
    return [
        ("Map", f"{grid.columns} × {grid.rows} hexes"),
        ("Length", length),
        ("Objectives", f"{len(scenario.objectives)}, worth {points:,}"),
        ("Triggers", str(len(scenario.triggers))),
        ("To do", f"{counted(error_count, 'error')} and {counted(len(problems) - error_count, 'warning')}"),
    ]


def _victory_facts(document: Document, side: str) -> Facts:
    """A side's goals, secret or not, and the victories that they earn."""
    facts = [("Goals", "\n".join(goal_sentences(document.staff, side, None)))]
    if document.scenario.goals:
        facts.append(("How it wins", "\n".join(victory_terms(document.staff, side, None))))
    return facts


def _force_facts(document: Document, side: str) -> Facts:
    """The size of a side's force, and how much of it is deployed."""
    scenario = document.scenario
    units = scenario.units_of_side(side)
    formations = scenario.formations_of_side(side)
    worth = sum(document.staff.value(unit) for unit in units)
    placed = len([unit for unit in scenario.on_map() if scenario.side_of(unit) == side])
    arriving = len([unit for unit in units if scenario.arriving_with(unit.formation) is not None])
    unplaced = len(units) - placed - arriving
    return [
        ("Force", f"{counted(len(units), 'unit')} in {counted(len(formations), 'formation')}, worth {worth:,}"),
        ("Deployed", f"{placed:,} on the map, {arriving:,} arriving later, {unplaced:,} to place"),
    ]


def _country_facts(document: Document, side: str) -> Facts:
    """What has been chosen for each of a side's countries, such as its air support."""
    choices = [field for field in describe(document.ruleset.schema.model("countries")).fields if field.kind == "choice"]
    facts = []
    for country in document.scenario.countries.values():
        if country.side == side and choices:
            chosen = [f"{field.title.lower()}: {country.data.get(field.name, field.default)}" for field in choices]
            facts.append((country.title, "; ".join(chosen)))
    return facts


def _equipment_facts(document: Document, side: str) -> Facts:
    """For each of the ruleset's lists, how many of a side's units use each entry."""
    scenario = document.scenario
    schema = document.ruleset.schema
    uses = Counter[tuple[str, str]]()
    for unit in scenario.units_of_side(side):
        uses.update(references(schema.model("units"), unit.data))
    facts = []
    for table in schema.lists:
        names = [f"{entry.title} ({uses[table, id]})" for id, entry in scenario.table(table).items() if uses[table, id]]
        facts.append((f"{titled(table)}, by units", ", ".join(names) or "None"))
    return facts


def _formation_facts(scenario: Scenario, side: str) -> Facts:
    facts = []
    for formation in scenario.formations_of_side(side)[:_MOST_FORMATIONS_LISTED]:
        commander = scenario.commander(formation.id)
        task = commander.orders.stance if commander else "left to the commander"
        size = counted(len(scenario.units_under(formation.id)), "unit")
        facts.append((formation.title[:_LONGEST_TITLE], f"{size}, {task}"))
    return facts


def _section(title: str, facts: Facts) -> list[QWidget]:
    sheet = FactSheet()
    sheet.show_facts(facts)
    return [label(title, "title", wrap=True), sheet]


def report_dialog(parent: QWidget, document: Document) -> QDialog:
    scenario = document.scenario
    parts = _section(scenario.about.title, _scenario_facts(document))
    for side in scenario.sides.values():
        facts = [
            *_victory_facts(document, side.id),
            *_force_facts(document, side.id),
            *_country_facts(document, side.id),
            *_equipment_facts(document, side.id),
            *_formation_facts(scenario, side.id),
        ]
        parts += _section(side.title, facts)
    dialog = QDialog(parent)
    dialog.setWindowTitle("Report")
    QVBoxLayout(dialog).addWidget(scrolling(column(*parts, None, margin=8, spacing=10)))
    dialog.resize(640, 640)
    return dialog
