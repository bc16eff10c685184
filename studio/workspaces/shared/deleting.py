"""Deleting records that others may name."""

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from engine.edit.edits import Edit, remove, together
from engine.edit.loose_ends import loose_ends
from studio.document.document import Document
from studio.widgets.dialogs import ask
from studio.workspaces.shared.refs import Ref

_MOST_CONSEQUENCES_LISTED = 8


def agree_to_loose_ends(parent: QWidget, document: Document, deleted: Iterable[Ref], verb: str = "Delete") -> Edit:
    """Say what else deleting some records would change, if anything, and return the edit that changes it.

    That edit is to be applied before the one that deletes them. Raises `Cancelled`.
    """
    edit, consequences = loose_ends(document.scenario, document.ruleset.schema, deleted)
    if consequences:
        lines = [f"•  {sentence}" for sentence in consequences[:_MOST_CONSEQUENCES_LISTED]]
        if unlisted := len(consequences) - len(lines):
            lines.append(f"•  And {unlisted:,} more.")
        text = "\n".join(["This changes more than itself, though Undo brings it all back:", "", *lines])
        ask(parent, f"{verb} it?", text, verb)
    return edit


def delete_record(parent: QWidget, document: Document, step_name: str, table: str, id: str) -> None:
    """Delete a record as one step, after asking if anything names it. Raises `Cancelled`."""
    tidying = agree_to_loose_ends(parent, document, [(table, id)])
    document.do(step_name, together([tidying, remove(table, [id])]))
