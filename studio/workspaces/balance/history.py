"""Asking what really happened, and comparing the games with that."""

from PySide6.QtWidgets import QWidget

from engine.balance.history import Likeness, history_of, likeness
from engine.balance.summary import Summary
from engine.edit.edits import Edit, put, together
from engine.model.fields import Spec
from engine.model.scenario import Scenario
from studio.document.document import Document
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.shared.records import form_context

_NOTE = (
    "Fill in what you know of the end of the real battle. The verdict then shows how often the games come near it. "
    "It changes no game."
)
_UNKNOWN = "Not known"
_LONGEST_TITLE = 36


def _form(scenario: Scenario) -> Spec:
    holders = []
    for id, objective in scenario.objectives.items():
        title = f"{objective.title[:_LONGEST_TITLE]}, hex {scenario.board.number(objective.at)}"
        holders.append(Spec("reference", id, title, unset=_UNKNOWN, table="sides"))
    losses = [
        Spec("whole", id, side.title[:_LONGEST_TITLE], unset=_UNKNOWN, low=0, high=100)
        for id, side in scenario.sides.items()
    ]
    groups = (
        Spec("group", "losses", "How much of its force each side lost (%)", fields=tuple(losses)),
        Spec("group", "held", "Who held each objective", fields=tuple(holders)),
    )
    return Spec("group", fields=tuple(group for group in groups if group.fields))


def ask_what_happened(parent: QWidget, document: Document) -> Edit:
    """Ask what really happened, and return the edit that notes it. Raises `Cancelled`."""
    scenario = document.scenario
    known = {
        "held": {id: objective.held_in_history for id, objective in scenario.objectives.items()},
        "losses": {id: side.lost_in_history for id, side in scenario.sides.items()},
    }
    given = edit_in_dialog(parent, "What really happened", _form(scenario), known, form_context(document), note=_NOTE)
    objectives = [objective.but(held_in_history=given["held"][id]) for id, objective in scenario.objectives.items()]
    sides = [side.but(lost_in_history=given["losses"][id]) for id, side in scenario.sides.items()]
    return together([put("objectives", *objectives), put("sides", *sides)])


def likeness_to_history(scenario: Scenario, summary: Summary) -> Likeness | None:
    """How some games compare with what a scenario now says of history, though they may be of an older revision."""
    if summary.scenario.sides.keys() != scenario.sides.keys():
        return None
    return likeness(history_of(scenario), summary)
