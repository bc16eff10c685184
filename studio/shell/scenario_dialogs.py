"""The dialogs of the Scenario menu. Each makes one edit, or raises `Cancelled`."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.edit.edits import SetPart, put
from engine.model.fields import Spec, describe
from engine.model.records import About, Seat
from engine.model.schema import defaults
from engine.play.assistants import Assistant
from engine.play.ruleset import Ruleset
from engine.rules.registry import installed, ruleset_named
from studio.document.document import Document
from studio.widgets.commands import Command, Commands
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.shared.assistants import run_assistant
from studio.workspaces.shared.changing_rules import change_rules
from studio.workspaces.shared.records import form_context, shared_fields_context

_ASSISTANT_PREFIX = "assistant_"


def edit_details(window: QWidget, document: Document) -> None:
    about = document.scenario.about.model_dump(mode="json")
    edited = edit_in_dialog(
        window, "Scenario details", describe(About), about, shared_fields_context(document), roomy=True
    )
    document.do("Edit the details", SetPart("about", About.model_validate(edited)))


def edit_environment(window: QWidget, document: Document) -> None:
    spec = describe(document.ruleset.schema.environment)
    edited = edit_in_dialog(window, "Environment", spec, document.scenario.environment, form_context(document))
    document.do("Change the environment", SetPart("environment", edited))


def edit_settings(window: QWidget, document: Document) -> None:
    spec = describe(document.ruleset.schema.settings)
    note = "These apply to this scenario alone. Those that differ from the defaults are marked."
    edited = edit_in_dialog(
        window,
        "Rule settings",
        spec,
        document.scenario.settings,
        form_context(document),
        note=note,
        standard=defaults(document.ruleset.schema.settings),
    )
    document.do("Change the rule settings", SetPart("settings", edited))


def edit_seats(window: QWidget, document: Document) -> None:
    seats = document.scenario.seats
    seat_fields = describe(Seat).fields
    groups = tuple(Spec("group", id, seat.title, fields=seat_fields) for id, seat in seats.items())
    spec = Spec("group", fields=groups)
    stored = {id: seat.model_dump(mode="json") for id, seat in seats.items()}
    note = "A seat is one player, human or computer."
    edited = edit_in_dialog(window, "Seats", spec, stored, form_context(document), note=note)
    new_seats = [Seat.model_validate(values) for values in edited.values()]
    document.do("Change the seats", put("seats", *new_seats))


def _ask_for_ruleset(window: QWidget, document: Document) -> Ruleset:
    spec = Spec("group", fields=(Spec("choice", "ruleset", "Rules"),))
    titles = {id: ruleset_named(id).title for id in installed()}
    context = form_context(document, {"ruleset": titles})
    note = "The map is kept. You will be told what would be lost."
    values = edit_in_dialog(window, "Change the rules", spec, {"ruleset": document.ruleset.id}, context, note=note)
    return ruleset_named(values["ruleset"])


def choose_ruleset(window: QWidget, document: Document) -> None:
    ruleset = _ask_for_ruleset(window, document)
    if ruleset.id != document.ruleset.id:
        change_rules(window, document, ruleset)


def _apply_assistant(window: QWidget, document: Document, assistant: Assistant) -> None:
    edit = run_assistant(window, assistant, form_context(document))
    document.interrupted.emit()
    document.do(assistant.title, edit)


def offer_assistants(window: QWidget, document: Document, commands: Commands) -> None:
    """Show the assistants of the open scenario's rules in the Scenario menu, and hide those of any other rules."""
    ruleset = document.ruleset
    for name, assistant in ruleset.assistants.items():
        command = Command(
            f"{_ASSISTANT_PREFIX}{ruleset.id}_{name}",
            f"{assistant.title}…",
            partial(_apply_assistant, window, document, assistant),
            icon="auto-fix",
            menu="Scenario/1",
            help=assistant.help,
            enabled=lambda: document.ruleset is ruleset,
        )
        if command.id not in commands.declared:
            commands.add(command)
    for command in commands.declared.values():
        if command.id.startswith(_ASSISTANT_PREFIX):
            commands[command.id].setVisible(bool(command.enabled()))
