"""A summary of the work so far: the map, each side's formations and equipment, and what is left to do."""

from collections import Counter

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from engine.model.fields import describe, references
from engine.model.problems import errors
from engine.model.words import counted, titled
from engine.play.views import Facts
from studio.document.document import Document
from studio.widgets.parts import FactSheet, column, label, scrolling

_MOST_LISTED = 60


def _side(document: Document, side: str) -> Facts:
    scenario = document.scenario
    staff = document.staff
    schema = document.ruleset.schema
    units = scenario.units_of_side(side)
    formations = scenario.formations_of_side(side)
    placed = sum(scenario.side_of(unit) == side for unit in scenario.on_map())
    later = sum(scenario.arriving_with(unit.formation) is not None for unit in units)
    worth = sum(map(staff.value, units))
    facts = [
        (
            "Force",
            f"{counted(len(units), 'unit')} in {counted(len(formations), 'formation')}, worth {worth:,}",
        ),
        ("Deployed", f"{placed:,} on the map, {later:,} arriving later, {len(units) - placed - later:,} to place"),
    ]
    for country in (one for one in scenario.countries.values() if one.side == side):
        chosen = [
            (field.title, country.data.get(field.name, field.default))
            for field in describe(schema.model("countries")).fields
            if field.kind == "choice"
        ]
        facts += [(country.title, "; ".join(f"{title.lower()}: {value}" for title, value in chosen))] * bool(chosen)
    used = Counter(
        pair for unit in units for pair in references(schema.model("units"), unit.data) if pair[0] in schema.lists
    )
    for table in schema.lists:
        names = [f"{entry.title} ({used[table, id]})" for id, entry in scenario.table(table).items() if used[table, id]]
        facts.append((f"{titled(table)}, by units", ", ".join(names) or "None"))
    for formation in formations[:_MOST_LISTED]:
        commander = scenario.commander(formation.id)
        task = commander.orders.stance if commander else "no orders"
        facts.append((formation.title[:40], f"{counted(len(scenario.units_under(formation.id)), 'unit')}, {task}"))
    return facts


def report_dialog(parent: QWidget, document: Document) -> QDialog:
    scenario = document.scenario
    grid = document.board.grid
    problems = document.checker.problems
    grave = len(errors(problems))
    sections = {
        scenario.about.title: [
            ("Map", f"{grid.columns} × {grid.rows} hexes"),
            (
                "Length",
                counted(document.staff.length(), document.ruleset.turn_name.lower())
                + f", and up to {scenario.about.overtime} more" * bool(scenario.about.overtime),
            ),
            ("Objectives", f"{len(scenario.objectives)}, worth {sum(flag.value for flag in document.pieces.flags):,}"),
            ("Triggers", str(len(scenario.triggers))),
            (
                "To do",
                f"{counted(grave, 'error')} and {counted(len(problems) - grave, 'warning')}",
            ),
        ]
    }
    parts: list[QWidget] = []
    for title, facts in [
        *sections.items(),
        *((side.title, _side(document, id)) for id, side in scenario.sides.items()),
    ]:
        sheet = FactSheet()
        sheet.show_facts(facts)
        parts += [label(title, "title", wrap=True), sheet]
    dialog = QDialog(parent)
    dialog.setWindowTitle("Report")
    QVBoxLayout(dialog).addWidget(scrolling(column(*parts, None, margin=8, spacing=10)))
    dialog.resize(640, 640)
    return dialog
