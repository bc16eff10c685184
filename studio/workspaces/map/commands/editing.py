"""Commands for the selection and the brush."""

from collections.abc import Callable
from functools import partial

from studio.widgets.commands import Command
from studio.workspaces.map.clipboard import Clipboard
from studio.workspaces.map.paintbox import LARGEST_RADIUS, Paintbox


def selection_commands(clipboard: Clipboard, save_stamp: Callable[[], None]) -> list[Command]:
    """The Edit menu's commands for hexes."""
    has_selection = clipboard.has_selection
    has_either = clipboard.has_selection_or_clip

    def has_copy() -> bool:
        return clipboard.copied is not None

    turn_right = partial(clipboard.turn, 1)
    turn_left = partial(clipboard.turn, -1)
    flip_x = partial(clipboard.mirror, "left_right")
    flip_y = partial(clipboard.mirror, "top_bottom")
    return [
        Command("cut", "Cut", clipboard.cut, "Ctrl+X", icon="content-cut", menu="Edit/2", enabled=has_selection),
        Command("copy", "Copy", clipboard.copy, "Ctrl+C", icon="content-copy", menu="Edit/2", enabled=has_selection),
        Command("paste", "Paste", clipboard.paste, "Ctrl+V", icon="content-paste", menu="Edit/2", enabled=has_copy),
        Command("clear", "Clear the selection's hexes", clipboard.clear, "Del", menu="Edit/2", enabled=has_selection),
        Command("select_all", "Select all", clipboard.select_all, "Ctrl+A", menu="Edit/3"),
        Command(
            "select_none", "Select none", clipboard.select_none, "Ctrl+Shift+A", menu="Edit/3", enabled=has_selection
        ),
        Command("invert", "Invert the selection", clipboard.invert, "Ctrl+I", menu="Edit/3", enabled=has_selection),
        Command("turn", "Turn right", turn_right, "Z", icon="rotate-right", menu="Edit/4", enabled=has_either),
        Command("turn_back", "Turn left", turn_left, "Shift+Z", icon="rotate-left", menu="Edit/4", enabled=has_either),
        Command(
            "flip_x", "Mirror left to right", flip_x, "X", icon="flip-horizontal", menu="Edit/4", enabled=has_either
        ),
        Command("flip_y", "Mirror top to bottom", flip_y, "Y", icon="flip-vertical", menu="Edit/4", enabled=has_either),
        Command("save_stamp", "Save as a stamp…", save_stamp, icon="stamper", menu="Edit/4", enabled=has_either),
    ]


def brush_commands(paintbox: Paintbox) -> list[Command]:
    """The keys that change the painting options."""

    def resize_brush(step: int) -> None:
        paintbox.set(radius=min(max(paintbox.radius + step, 0), LARGEST_RADIUS))

    def toggle_auto_contour() -> None:
        paintbox.set(auto_contour=not paintbox.auto_contour)

    return [
        Command("larger", "Larger brush", partial(resize_brush, 1), "]", menu="Tools/4"),
        Command("smaller", "Smaller brush", partial(resize_brush, -1), "[", menu="Tools/4"),
        Command(
            "auto_contour",
            "Auto-contour",
            toggle_auto_contour,
            "U",
            menu="Tools/4",
            checked=lambda: paintbox.auto_contour,
        ),
    ]
