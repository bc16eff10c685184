"""The bar of options. It shows only those that matter to the tool and the tile in hand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QSlider, QSpinBox, QToolBar, QToolButton, QWidget

from engine.model.terrain import EDGE_LAYERS, TOP_LEVEL
from engine.model.words import counted
from studio.widgets.commands import Commands
from studio.widgets.parts import configured, label, named, row, spring, tight, tip
from studio.workspaces.map.paintbox import Paintbox

LARGEST_RADIUS = 12
_MATCHES = {
    "Ground": ("ground",),
    "Cover": ("cover",),
    "Height": ("level",),
    "Works": ("works",),
    "Roads and rivers": EDGE_LAYERS,
}
_SYMMETRIES = {"Off": None, "Left and right": "left_right", "Top and bottom": "top_bottom", "Half turn": "half_turn"}
_AUTO_CONTOUR = (
    "Roads and streams join their neighbours, bridges appear over rivers, and the land is terraced round a hill.\n"
    "Switch it off to get exactly what you draw."
)


class Options:
    def __init__(self, toolbar: QToolBar, box: Paintbox, commands: Commands, tileset: QWidget) -> None:
        self._box = box
        self._wanted: tuple[str, ...] = ()
        self._followers: list[Callable[[], object]] = []
        self._name = label(role="section")
        self._name.setContentsMargins(6, 0, 6, 5)
        self._name.setMinimumWidth(140)
        self._tool = ""
        toolbar.addWidget(self._name)
        selection = [QToolButton() for _ in range(8)]
        for button, id in zip(
            selection, ("cut", "copy", "paste", "turn", "turn_back", "flip_x", "flip_y", "save_stamp"), strict=True
        ):
            button.setDefaultAction(commands[id])
        controls = {
            "size": self._size(),
            "filled": self._switch("filled", "Filled", "Off, only the outline is painted."),
            "matching": self._matching(),
            "contiguous": self._switch("contiguous", "Connected only", "Off, every matching hex on the map is filled."),
            "erase_all": self._choice(
                "erase_all", "Erase", {"All on the ground": True, "Only the tile in hand": False}
            ),
            "level": self._level(),
            "auto_contour": self._switch("auto_contour", "Auto-contour", _AUTO_CONTOUR),
            "selection": row(*selection, spacing=2),
            "symmetry": self._choice("symmetry", "Symmetry", dict(_SYMMETRIES)),
        }
        self._actions: dict[str, QAction] = {}
        for name, control in controls.items():
            control.setContentsMargins(8, 0, 8, 0)
            self._actions[name] = toolbar.addWidget(tight(control))
        toolbar.addWidget(spring())
        toolbar.addWidget(tight(row(label("Tileset", "muted"), tileset)))
        box.changed.connect(self._follow)

    def offer(self, tool: str, options: tuple[str, ...]) -> None:
        self._tool = tool
        self._wanted = options
        self._follow()

    def _follow(self) -> None:
        tile = self._box.tile
        paints = "auto_contour" in self._wanted
        irrelevant = {
            "level": tile.kind != "height" or not (tile.entry == "level" or self._box.floods()),
            "size": paints and (tile.kind in ("link", "hexside") or self._box.floods()),
            "filled": tile.kind in ("link", "hexside"),
        }
        self._name.setText(f"{self._tool}: {tile.title[:24]}" if paints else self._tool)
        for name, action in self._actions.items():
            action.setVisible(name in self._wanted and not irrelevant.get(name))
        for follow in self._followers:
            follow()

    def _set(self, option: str, value: object) -> None:
        if getattr(self._box, option) != value:
            self._box.set(**{option: value})

    def _switch(self, option: str, title: str, help: str) -> QWidget:
        box = configured(QCheckBox(title), objectName=option, toolTip=tip(help), focusPolicy=Qt.FocusPolicy.TabFocus)
        box.toggled.connect(partial(self._set, option))
        self._followers.append(lambda: box.setChecked(getattr(self._box, option)))
        return row(box)

    def _choice(self, option: str, title: str, choices: dict[str, object]) -> QWidget:
        box = configured(named(QComboBox(), option.capitalize()), objectName=option)
        values = list(choices.values())
        box.addItems(list(choices))
        box.activated.connect(lambda index: self._set(option, values[index]))
        self._followers.append(lambda: box.setCurrentIndex(values.index(getattr(self._box, option))))
        return row(label(title, "muted"), box)

    def _size(self) -> QWidget:
        slider = configured(
            named(QSlider(Qt.Orientation.Horizontal), "Brush size"),
            maximum=LARGEST_RADIUS,
            pageStep=1,
            objectName="size",
        )
        hexes = label()
        slider.setFixedWidth(110)
        hexes.setMinimumWidth(62)
        slider.valueChanged.connect(partial(self._set, "radius"))
        self._followers.append(lambda: slider.setValue(self._box.radius))
        self._followers.append(
            lambda: hexes.setText(counted(3 * self._box.radius * (self._box.radius + 1) + 1, "hex", "hexes"))
        )
        return row(label("Size", "muted"), slider, hexes)

    def _level(self) -> QWidget:
        level = configured(named(QSpinBox(), "Level"), maximum=TOP_LEVEL, objectName="level")
        level.valueChanged.connect(partial(self._set, "level"))
        self._followers.append(lambda: level.setValue(self._box.level))
        return row(label("Level", "muted"), level)

    def _matching(self) -> QWidget:
        boxes = {
            name: configured(QCheckBox(name), objectName=f"match {name}", focusPolicy=Qt.FocusPolicy.TabFocus)
            for name in _MATCHES
        }

        def take() -> None:
            self._set(
                "matching", tuple(layer for name, box in boxes.items() if box.isChecked() for layer in _MATCHES[name])
            )

        for name, box in boxes.items():
            box.setChecked(_MATCHES[name][0] in self._box.matching)
            box.toggled.connect(take)
        return row(label("Alike in", "muted"), *boxes.values())
