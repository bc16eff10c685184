"""Asking what a zone or a stamp is to be called."""

from PySide6.QtWidgets import QWidget

from engine.model.fields import describe
from engine.model.records import Zone
from studio.document.document import Document
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.shared.records import form_context


def ask_for_name(parent: QWidget, document: Document, title: str, suggestion: str) -> str:
    """The name that the designer types, or the suggestion if that is blank. Raises `Cancelled`."""
    answers = edit_in_dialog(parent, title, describe(Zone).only("name"), {"name": suggestion}, form_context(document))
    return str(answers["name"]).strip() or suggestion
