"""Assembling an attack, with every shift on show before the die is rolled."""

import math
from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.play.aids import Approach, Engagement
from studio.render.fonts import SANS, font
from studio.render.ink import pen, polyline
from studio.widgets.parts import FactSheet, WidgetHolder, button, column, icon_button, label, literal, row
from studio.widgets.theme import COLOURS
from studio.workspaces.play.order_tool import OrderTool
from studio.workspaces.play.table import Table

_STATES = {"gives": "#2fb457", "would_give": "#6f9a7c", "not_now": "#ef8330", "never": "#d8402e"}


class Rosette(QWidget):
    """An arrow at the target from each direction, with what attacking from there does."""

    def __init__(self) -> None:
        super().__init__()
        self.approaches: tuple[Approach, ...] = ()
        self._grid = Grid(1, 1)
        self.setFixedHeight(116)

    def show_approaches(self, grid: Grid, approaches: tuple[Approach, ...]) -> None:
        self._grid = grid
        self.approaches = approaches
        self.setAccessibleDescription(
            "\n".join(f"{way}: {approach.text}" for way, approach in zip(grid.compass, approaches, strict=True))
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(SANS, 12))
            painter.translate(self.width() / 2, self.height() / 2)
            for (dx, dy), approach in zip(plane.strides(self._grid).tolist(), self.approaches, strict=False):
                angle = math.atan2(dy, dx)
                colour = QColor(_STATES[approach.state])
                painter.save()
                painter.rotate(math.degrees(angle))
                arrow = polyline((8, 0), (21, -9), (21, -4), (34, -4), (34, 4), (21, 4), (21, 9), (8, 0))
                painter.strokePath(arrow, pen(colour, 1.6))
                painter.fillPath(arrow, QColor(0, 0, 0, 0) if approach.state == "would_give" else colour)
                painter.restore()
                aside = (dx > 1) - (dx < -1)
                room = self.width() / 2 - 38
                middle = QPointF(aside * (38 + room / 2), math.sin(angle) * (45 if aside == 0 else 40))
                align = (Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)[aside]
                painter.setPen(COLOURS["text" if approach.state == "gives" else "muted"])
                box = QRectF(-room / 2, -16, room, 32) if aside else QRectF(-room, -16, 2 * room, 32)
                painter.drawText(
                    box.translated(middle),
                    align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap,
                    approach.text,
                )


class CombatPanel(QWidget):
    def __init__(self, table: Table, ordering: OrderTool, centre: Callable[[Hex], None]) -> None:
        super().__init__()
        self._table = table
        self._ordering = ordering
        self._centre = centre
        self._stepped = -1
        self.engagement: Engagement | None = None
        self.title = label(role="strong", wrap=True)
        self.odds = label(role="headline")
        self.refusal = label(role="error", wrap=True)
        self.strengths = label(role="muted", wrap=True)
        self.shifts = FactSheet()
        self.notes = FactSheet()
        self.rosette = Rosette()
        self.results = [label(role="result") for _ in range(6)]
        for result in self.results:
            result.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.attack = button("Attack", ordering.attack, "sword-cross", primary=True)
        self._picks = WidgetHolder()
        self.boxes: dict[str, QCheckBox] = {}
        self._shortcuts = WidgetHolder()
        tools = row(
            self.attack,
            button("Cancel", ordering.disengage),
            None,
            icon_button("account-arrow-right-outline", "Show the next unit that could join", self._step),
            icon_button("crosshairs-gps", "Centre the map on the combat", self._look),
            spacing=4,
        )
        layout = QVBoxLayout(self)
        layout.setSpacing(5)
        for part in (
            self.title,
            row(self.odds, self.strengths, spacing=12),
            row(*self.results, spacing=2),
            self.refusal,
            tools,
            self._shortcuts,
        ):
            layout.addWidget(part)
        for part in self._picks, label("Shifts", "section"), self.shifts, self.rosette, self.notes:
            layout.addWidget(part)
        layout.addStretch(1)

    def _look(self) -> None:
        if self.engagement:
            self._centre(self.engagement.at)

    def _step(self) -> None:
        if places := [pick.at for pick in (self.engagement.picks if self.engagement else ()) if pick.at]:
            self._stepped = (self._stepped + 1) % len(places)
            self._ordering.pointed_out = places[self._stepped]
            self._centre(places[self._stepped])

    def _toggle(self, id: str) -> None:
        self._ordering.enlist(self._ordering.chosen ^ {id})

    def _shortcut(self, name: str) -> None:
        if self.engagement:
            self._ordering.enlist(self.engagement.shortcuts[name])

    def _list(self, engagement: Engagement) -> None:
        self.boxes = {pick.id: QCheckBox(literal(pick.label[-40:])) for pick in engagement.picks}
        parts = list[QWidget]()
        for group, picks in groupby(engagement.picks, key=lambda pick: pick.group):
            parts += [label(group, "muted"), *(self.boxes[pick.id] for pick in picks)]
        for id, box in self.boxes.items():
            box.clicked.connect(lambda _=False, id=id: self._toggle(id))
        self._picks.hold(column(*parts, spacing=0))
        self._shortcuts.hold(
            row(*(button(name, partial(self._shortcut, name)) for name in engagement.shortcuts), spacing=4)
        )

    def follow(self) -> None:
        before = self.engagement
        game = self._table.game
        self.engagement = engagement = self._ordering.engagement
        if engagement is None or game is None:
            return
        if before is None or before.picks != engagement.picks:
            self._list(engagement)
        for id, box in self.boxes.items():
            box.setChecked(id in engagement.chosen)
        net = sum(shift for _, shift in engagement.shifts)
        self.title.setText(engagement.title)
        self.odds.setText(engagement.odds)
        self.strengths.setText(f"{' against '.join(engagement.strengths)} is {engagement.raw_odds}\nShifted by {net:+}")
        for face, result in enumerate(self.results):
            result.setText(f"{face + 1}\n{engagement.results[face].replace(' ', '') if engagement.results else '–'}")
        self.refusal.setText(engagement.refusal or "")
        self.refusal.setVisible(bool(engagement.refusal))
        self.attack.setEnabled(not engagement.refusal)
        self.shifts.show_facts([(name, f"{shift:+}") for name, shift in engagement.shifts] or [("None", "")])
        self.notes.show_facts(list(engagement.notes))
        self.rosette.show_approaches(game.scenario.board.grid, engagement.approaches)
