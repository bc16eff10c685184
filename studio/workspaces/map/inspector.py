"""One hex in full: what it holds, editable to the last hexside, and what the rules make of it."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from engine.edit.edits import Edit, SetEdges
from engine.edit.heights import set_levels
from engine.edit.lay import lay_hexsides, lift_hexsides
from engine.edit.paint import paint, unpaint
from engine.grid import plane
from engine.grid.hexes import DIRECTIONS, Hex
from engine.model.fields import Spec, describe
from engine.model.records import Label
from engine.model.terrain import EDGE_LAYERS, LINKS, TOP_LEVEL, WORKS
from engine.model.words import titled
from studio.render.swatches import hex_picture
from studio.widgets.forms.nested import Group
from studio.widgets.parts import FactSheet, column, configured, label, row
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.tools.labelling import label_at, write_label
from studio.workspaces.shared.records import form_context
from studio.workspaces.shared.terrain_names import terrain_title

_PICTURE_SIZE = 56
_REFRESH_DELAY_MS = 150
_FIELDS = (
    *describe(Label).only("name").fields,
    Spec("choice", "ground", "Ground"),
    Spec("choice", "cover", "Cover"),
    Spec("whole", "level", "Level", low=0, high=TOP_LEVEL),
)
_SHORT_TITLES = {"escarpment": "Scarp"}
"""For the works whose titles would not fit on their buttons."""


def _toggle_button(text: str, name: str) -> QToolButton:
    button = configured(QToolButton(), text=text, checkable=True, objectName="chip", accessibleName=name)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


class Inspector(QWidget):
    """The panel that shows the hex last clicked."""

    def __init__(self, paintbox: Paintbox) -> None:
        super().__init__()
        self._paintbox = paintbox
        self._document = paintbox.document
        self._at = Hex(0, 0)
        self._choices: dict[str, dict[str, str]] = {"ground": {}, "cover": {}}
        """What the form's two lists offer. The form holds these same dicts, so they are refilled in place."""
        self._picture = QLabel()
        self._picture.setFixedSize(_PICTURE_SIZE, _PICTURE_SIZE)
        self.title = label(role="title", wrap=True)
        self._subtitle = label(role="muted", wrap=True)
        self.form = Group(Spec("group", fields=_FIELDS), form_context(self._document, self._choices))
        for field, editor in self.form.editors.items():
            editor.edited.connect(partial(self._write_field, field))
        self.effects = FactSheet()
        self.works: dict[str, QToolButton] = {}
        self.edges: dict[tuple[str, int], QToolButton] = {}
        """The button for each layer and direction."""
        self._lay_out()
        self._refresh_timer = QTimer(self, singleShot=True, interval=_REFRESH_DELAY_MS)
        self._refresh_timer.timeout.connect(self.refresh)

    def _lay_out(self) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 6, 8, 6)
        layout.setSpacing(5)
        layout.addWidget(row(self._picture, column(None, self.title, self._subtitle, None, spacing=0)))
        layout.addWidget(self.form)
        layout.addWidget(self._make_works_buttons())
        layout.addWidget(label("Effects", "section"))
        layout.addWidget(self.effects)
        layout.addWidget(label("Links and hexsides", "section"))
        layout.addWidget(self._make_edge_buttons())
        layout.addStretch(1)

    def _make_works_buttons(self) -> QWidget:
        for entry in WORKS:
            button = _toggle_button(_SHORT_TITLES.get(entry, titled(entry)), entry)
            button.clicked.connect(partial(self._toggle_works, entry))
            self.works[entry] = button
        return row(*self.works.values(), spacing=2)

    def _make_edge_buttons(self) -> QWidget:
        table = QWidget()
        layout = QGridLayout(table)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for line, layer in enumerate(EDGE_LAYERS):
            layout.addWidget(label(titled(layer), "muted"), line, 0)
            for direction in DIRECTIONS:
                button = _toggle_button("", f"{layer} {direction}")
                button.clicked.connect(partial(self._toggle_edge, layer, direction))
                layout.addWidget(button, line, direction + 1)
                self.edges[layer, direction] = button
        return table

    @property
    def at(self) -> Hex:
        """The hex last chosen, or the first one if the map no longer reaches that far."""
        return self._at if self._at in self._document.board.grid else Hex(0, 0)

    def inspect(self, at: Hex) -> None:
        self._at = at
        self.refresh_soon()

    def refresh_soon(self) -> None:
        """Refresh once the brush has paused."""
        self._refresh_timer.start()

    def refresh(self) -> None:
        at = self.at
        board = self._document.board
        for layer, choices in self._choices.items():
            choices.clear()
            for entry in board.legend(layer):
                choices[entry] = terrain_title(board, entry)
        name = label_at(board, at).name
        ground = board.entry("ground", at)
        cover = board.entry("cover", at)
        top_terrain = ground if cover == "none" else cover
        zones = [zone.title for zone in board.zones.values() if at in zone.hexes]
        self.title.setText(name or terrain_title(board, top_terrain))
        self._subtitle.setText("  ·  ".join([f"Hex {board.number(at)}", f"{board.metres(at):,} m", *zones]))
        self._draw_picture()
        self.form.set_value({"name": name, "ground": ground, "cover": cover, "level": board.level(at)})
        for entry, button in self.works.items():
            button.setChecked(entry in board.works(at))
        for (layer, direction), button in self.edges.items():
            button.setText(board.grid.compass[direction])
            button.setChecked(direction in board.directions(layer, at))
        self.effects.show_facts(self._document.staff.effects(at))

    def _draw_picture(self) -> None:
        board = self._document.board
        sharpness = self.devicePixelRatioF()
        style = replace(self._document.terrain_cache.style, grid=False, numbers=False, heights=False)
        picture = hex_picture(board, style, plane.centre(board.grid, self.at), round(_PICTURE_SIZE * sharpness))
        picture.setDevicePixelRatio(sharpness)
        self._picture.setPixmap(QPixmap.fromImage(picture))

    def _change_hex(self, edit: Edit) -> None:
        self._paintbox.do(f"Change hex {self._document.board.number(self.at)}", edit)

    def _write_field(self, field: str) -> None:
        board = self._document.board
        value = self.form.editors[field].value
        cells = board.grid.cells([self.at])
        if field == "name":
            write_label(self._paintbox, label_at(board, self.at).but(name=value))
        elif self._paintbox.may_change(field):
            if field == "level":
                self._change_hex(set_levels(board, cells, value, auto_contour=False))
            else:
                self._change_hex(paint(board, cells, value))
        self.refresh_soon()

    def _toggle_works(self, entry: str) -> None:
        board = self._document.board
        cells = board.grid.cells([self.at])
        if self._paintbox.may_change("works"):
            if entry in board.works(self.at):
                self._change_hex(unpaint(board, cells, entry))
            else:
                self._change_hex(paint(board, cells, entry))
        self.refresh()

    def _toggle_edge(self, layer: str, direction: int) -> None:
        board = self._document.board
        hexsides = [(self.at, direction)]
        if self._paintbox.may_change(layer):
            if direction in board.directions(layer, self.at):
                self._change_hex(lift_hexsides(board, hexsides, layer))
            elif layer in LINKS:
                self._change_hex(SetEdges(layer, board.grid.cells([self.at]), np.array([direction]), True))
            else:
                self._change_hex(lay_hexsides(board, hexsides, layer, auto_contour=False))
        self.refresh()
