"""The bar of options. It shows only those that matter to the tool and the tile in hand."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QSlider, QSpinBox, QToolBar, QToolButton, QWidget

from engine.model.terrain import EDGE_LAYERS, TOP_LEVEL
from engine.model.words import counted
from studio.widgets.commands import Commands
from studio.widgets.parts import configured, label, named, row, spacer, tight, tip
from studio.workspaces.map.paintbox import LARGEST_RADIUS, Paintbox

_MATCHES = {
    "Ground": ("ground",),
    "Cover": ("cover",),
    "Height": ("level",),
    "Works": ("works",),
    "Roads and rivers": EDGE_LAYERS,
}
"""The layers that each box under "Alike in" stands for."""
_ERASINGS = {"All on the ground": True, "Only the tile in hand": False}
_SYMMETRIES = {"Off": None, "Left and right": "left_right", "Top and bottom": "top_bottom", "Half turn": "half_turn"}
_SELECTION_COMMANDS = ("cut", "copy", "paste", "turn", "turn_back", "flip_x", "flip_y", "save_stamp")
_AUTO_CONTOUR_HELP = (
    "Roads and streams join their neighbours, bridges appear over rivers, and the land is terraced round a hill.\n"
    "Switch it off to get exactly what you draw."
)
_LONGEST_TILE_TITLE = 24


def _hexes_within(radius: int) -> int:
    """How many hexes a brush covers: its centre, and six more in each ring than in the last."""
    return 1 + 3 * radius * (radius + 1)


def _selection_buttons(commands: Commands) -> QWidget:
    buttons = []
    for id in _SELECTION_COMMANDS:
        button = QToolButton()
        button.setDefaultAction(commands[id])
        buttons.append(button)
    return row(*buttons, spacing=2)


class OptionsBar:
    """Fills a toolbar with a control for each of the paintbox's options, and keeps the two in step."""

    def __init__(self, toolbar: QToolBar, paintbox: Paintbox, commands: Commands, tileset_box: QWidget) -> None:
        self._paintbox = paintbox
        self._tool_title = ""
        self._tool_options: tuple[str, ...] = ()
        self._updaters: list[Callable[[], object]] = []
        """Each shows an option's value in its control."""
        self._heading = label(role="section")
        self._heading.setContentsMargins(6, 0, 6, 5)
        self._heading.setMinimumWidth(140)
        toolbar.addWidget(self._heading)
        controls = {
            "size": self._size_slider(),
            "filled": self._check_box("filled", "Filled", "Off, only the outline is painted."),
            "matching": self._matching_boxes(),
            "contiguous": self._check_box(
                "contiguous", "Connected only", "Off, every matching hex on the map is filled."
            ),
            "erase_all": self._drop_down("erase_all", "Erase", _ERASINGS),
            "level": self._level_box(),
            "auto_contour": self._check_box("auto_contour", "Auto-contour", _AUTO_CONTOUR_HELP),
            "selection": _selection_buttons(commands),
            "symmetry": self._drop_down("symmetry", "Symmetry", _SYMMETRIES),
        }
        self._actions: dict[str, QAction] = {}
        """A widget in a toolbar is shown and hidden through its action."""
        for name, control in controls.items():
            control.setContentsMargins(8, 0, 8, 0)
            self._actions[name] = toolbar.addWidget(tight(control))
        toolbar.addWidget(spacer())
        toolbar.addWidget(tight(row(label("Tileset", "muted"), tileset_box)))
        paintbox.changed.connect(self._refresh)

    def show_tool(self, title: str, options: tuple[str, ...]) -> None:
        self._tool_title = title
        self._tool_options = options
        self._refresh()

    @property
    def _tool_paints(self) -> bool:
        """Whether the tool lays the tile in hand, as all do that offer auto-contour."""
        return "auto_contour" in self._tool_options

    def _matters_to_tile(self, option: str) -> bool:
        tile = self._paintbox.tile
        if option == "level":
            return tile.sets_level or tile.floods
        if option == "size" and self._tool_paints:
            return not (tile.is_line or tile.floods)
        if option == "filled":
            return not tile.is_line
        return True

    def _refresh(self) -> None:
        heading = self._tool_title
        if self._tool_paints:
            heading += f": {self._paintbox.tile.title[:_LONGEST_TILE_TITLE]}"
        self._heading.setText(heading)
        for option, action in self._actions.items():
            action.setVisible(option in self._tool_options and self._matters_to_tile(option))
        for update in self._updaters:
            update()

    def _get(self, option: str) -> Any:
        return getattr(self._paintbox, option)

    def _set(self, option: str, value: object) -> None:
        if self._get(option) != value:
            self._paintbox.set(**{option: value})

    def _check_box(self, option: str, title: str, help: str) -> QWidget:
        box = configured(QCheckBox(title), objectName=option, toolTip=tip(help), focusPolicy=Qt.FocusPolicy.TabFocus)
        box.toggled.connect(partial(self._set, option))
        self._updaters.append(lambda: box.setChecked(self._get(option)))
        return row(box)

    def _drop_down(self, option: str, title: str, choices: Mapping[str, object]) -> QWidget:
        box = configured(named(QComboBox(), option.capitalize()), objectName=option)
        values = list(choices.values())
        box.addItems(list(choices))
        box.activated.connect(lambda index: self._set(option, values[index]))
        self._updaters.append(lambda: box.setCurrentIndex(values.index(self._get(option))))
        return row(label(title, "muted"), box)

    def _size_slider(self) -> QWidget:
        slider = named(QSlider(Qt.Orientation.Horizontal), "Brush size")
        configured(slider, maximum=LARGEST_RADIUS, pageStep=1, objectName="size")
        slider.setFixedWidth(110)
        slider.valueChanged.connect(partial(self._set, "radius"))
        area = label()
        area.setMinimumWidth(62)

        def update() -> None:
            slider.setValue(self._paintbox.radius)
            area.setText(counted(_hexes_within(self._paintbox.radius), "hex", "hexes"))

        self._updaters.append(update)
        return row(label("Size", "muted"), slider, area)

    def _level_box(self) -> QWidget:
        box = configured(named(QSpinBox(), "Level"), maximum=TOP_LEVEL, objectName="level")
        box.valueChanged.connect(partial(self._set, "level"))
        self._updaters.append(lambda: box.setValue(self._paintbox.level))
        return row(label("Level", "muted"), box)

    def _matching_boxes(self) -> QWidget:
        boxes: dict[str, QCheckBox] = {}

        def set_matching() -> None:
            layers = [layer for title, box in boxes.items() if box.isChecked() for layer in _MATCHES[title]]
            self._set("matching", tuple(layers))

        for title, layers in _MATCHES.items():
            box = configured(QCheckBox(title), objectName=f"match {title}", focusPolicy=Qt.FocusPolicy.TabFocus)
            box.setChecked(any(layer in self._paintbox.matching for layer in layers))
            box.toggled.connect(set_matching)
            boxes[title] = box
        return row(label("Alike in", "muted"), *boxes.values())
