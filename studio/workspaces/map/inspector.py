"""One hex in full: what it holds, editable to the last hexside, and what the rules make of it."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from engine.edit.edits import SetEdges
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
from studio.workspaces.map.survey_tools import label_at, write_label
from studio.workspaces.shared.records import form_context

_PICTURE = 56
_FIELDS = (
    *describe(Label).only("name").fields,
    Spec("choice", "ground", "Ground"),
    Spec("choice", "cover", "Cover"),
    Spec("whole", "level", "Level", low=0, high=TOP_LEVEL),
)


def _chip(text: str, name: str) -> QToolButton:
    chip = configured(QToolButton(), text=text, checkable=True, objectName="chip", accessibleName=name)
    chip.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return chip


class Inspector(QWidget):
    def __init__(self, box: Paintbox) -> None:
        super().__init__()
        self._box = box
        self._document = box.document
        self._at = Hex(0, 0)
        self._choices: dict[str, dict[str, str]] = {"ground": {}, "cover": {}}
        self._picture = QLabel()
        self.title = label(role="title", wrap=True)
        self._subtitle = label(role="muted", wrap=True)
        self._picture.setFixedSize(_PICTURE, _PICTURE)
        self.form = Group(Spec("group", fields=_FIELDS), form_context(box.document, self._choices))
        self.effects = FactSheet()
        for name, editor in self.form.editors.items():
            editor.edited.connect(partial(self._write, name))
        self.works = {entry: _chip(titled(entry).replace("Escarpment", "Scarp"), entry) for entry in WORKS}
        for entry, chip in self.works.items():
            chip.clicked.connect(partial(self._toggle_works, entry))
        self.edges = {(layer, side): _chip("", f"{layer} {side}") for layer in EDGE_LAYERS for side in DIRECTIONS}
        sides = QWidget()
        grid = QGridLayout(sides)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for line, layer in enumerate(EDGE_LAYERS):
            grid.addWidget(label(titled(layer), "muted"), line, 0)
            for side in DIRECTIONS:
                grid.addWidget(self.edges[layer, side], line, side + 1)
                self.edges[layer, side].clicked.connect(partial(self._toggle_edge, layer, side))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 6, 8, 6)
        layout.setSpacing(5)
        heading = row(self._picture, column(None, self.title, self._subtitle, None, spacing=0))
        for part in heading, self.form, row(*self.works.values(), spacing=2), label("Effects", "section"), self.effects:
            layout.addWidget(part)
        layout.addWidget(label("Links and hexsides", "section"))
        layout.addWidget(sides)
        layout.addStretch(1)
        self._later = QTimer(self, singleShot=True, interval=150)
        self._later.timeout.connect(self.refresh)

    @property
    def at(self) -> Hex:
        """The hex last chosen, or the first one if the map no longer reaches that far."""
        return self._at if self._at in self._document.board.grid else Hex(0, 0)

    def inspect(self, at: Hex) -> None:
        self._at = at
        self.refresh_soon()

    def refresh_soon(self) -> None:
        """Once the brush has paused."""
        self._later.start()

    def refresh(self) -> None:
        at = self.at
        board = self._document.board
        style = self._document.terrain_cache.style
        for layer, choices in self._choices.items():
            choices.clear()
            for entry in board.legend(layer):
                choices[entry] = board.terrain_types[entry].title if entry in board.terrain_types else titled(entry)
        ground = board.entry("ground", at)
        cover = board.entry("cover", at)
        name = label_at(board, at).name
        self.title.setText(
            name or (self._choices["ground"][ground] if cover == "none" else self._choices["cover"][cover])
        )
        zones = [zone.title for zone in board.zones.values() if at in zone.hexes]
        self._subtitle.setText("  ·  ".join([f"Hex {board.number(at)}", f"{board.metres(at):,} m", *zones]))
        sharpness = self.devicePixelRatioF()
        plain = replace(style, grid=False, numbers=False, heights=False)
        picture = hex_picture(board, plain, plane.centre(board.grid, at), round(_PICTURE * sharpness))
        picture.setDevicePixelRatio(sharpness)
        self._picture.setPixmap(QPixmap.fromImage(picture))
        self.form.set_value({"name": name, "ground": ground, "cover": cover, "level": board.level(at)})
        for entry, chip in self.works.items():
            chip.setChecked(entry in board.works(at))
        for (layer, side), chip in self.edges.items():
            chip.setText(board.grid.compass[side])
            chip.setChecked(side in board.directions(layer, at))
        self.effects.show_facts(self._document.staff.effects(at))

    def _write(self, field: str) -> None:
        board = self._document.board
        value = self.form.editors[field].value
        cells = board.grid.cells([self.at])
        if field == "name":
            write_label(self._box, label_at(board, self.at).but(name=value))
        elif self._box.may_change(field):
            edit = set_levels(board, cells, value, False) if field == "level" else paint(board, cells, value)
            self._box.do(f"Change hex {board.number(self.at)}", edit)
        self.refresh_soon()

    def _toggle_works(self, entry: str) -> None:
        board = self._document.board
        if self._box.may_change("works"):
            change = unpaint if entry in board.works(self.at) else paint
            self._box.do(f"Change hex {board.number(self.at)}", change(board, board.grid.cells([self.at]), entry))
        self.refresh()

    def _toggle_edge(self, layer: str, side: int) -> None:
        board = self._document.board
        hexside = [(self.at, side)]
        if self._box.may_change(layer):
            if side in board.directions(layer, self.at):
                edit = lift_hexsides(board, hexside, layer)
            elif layer in LINKS:
                edit = SetEdges(layer, board.grid.cells([self.at]), np.array([side]), True)
            else:
                edit = lay_hexsides(board, hexside, layer, auto_contour=False)
            self._box.do(f"Change hex {board.number(self.at)}", edit)
        self.refresh()
