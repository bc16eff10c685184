"""The Edit menu's commands for forces."""

from collections.abc import Callable

from studio.widgets.commands import Command
from studio.workspaces.forces.operations import Operations


def editing_commands(operations: Operations, save_template: Callable[[], None]) -> list[Command]:
    has_forces = operations.has_forces_selected
    return [
        Command("cut_forces", "Cut", operations.cut, "Ctrl+X", icon="content-cut", menu="Edit/2", enabled=has_forces),
        Command(
            "copy_forces", "Copy", operations.copy, "Ctrl+C", icon="content-copy", menu="Edit/2", enabled=has_forces
        ),
        Command("paste_forces", "Paste", operations.paste, "Ctrl+V", icon="content-paste", menu="Edit/2"),
        Command(
            "duplicate",
            "Duplicate",
            operations.duplicate,
            "Ctrl+D",
            icon="content-duplicate",
            menu="Edit/2",
            enabled=has_forces,
        ),
        Command(
            "disband", "Delete", operations.delete, "Del", icon="delete-outline", menu="Edit/2", enabled=has_forces
        ),
        Command(
            "add_formation",
            "New formation",
            operations.add_formation,
            "Ins",
            icon="folder-plus-outline",
            menu="Edit/5",
            help="An empty one, inside whatever is selected.",
        ),
        Command("add_unit", "Blank unit", operations.add_blank_unit, icon="card-plus-outline", menu="Edit/5"),
        Command(
            "save_template",
            "Save as a template…",
            save_template,
            icon="bookmark-plus-outline",
            menu="Edit/5",
            enabled=operations.has_one_formation_selected,
        ),
    ]
