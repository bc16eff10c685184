"""Assembling an attack, with every shift on show before the die is rolled."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.grid.hexes import Grid, Hex
from engine.play.aids import Engagement, Pick
from studio.widgets.parts import FactSheet, WidgetHolder, button, column, icon_button, label, literal, row
from studio.workspaces.play.order_tool import OrderTool
from studio.workspaces.play.rosette import Rosette

_DIE_FACES = 6
_LONGEST_PICK = 40


class CombatPanel(QWidget):
    """Takes the place of the unit panel while an attack is being assembled."""

    def __init__(self, order_tool: OrderTool, centre_on: Callable[[Hex], None]) -> None:
        super().__init__()
        self._order_tool = order_tool
        self._centre_on = centre_on
        self._pick_pointed_out = -1
        self.engagement: Engagement | None = None
        self.title = label(role="strong", wrap=True)
        self.odds = label(role="headline")
        self.refusal = label(role="error", wrap=True)
        self.strengths = label(role="muted", wrap=True)
        self.shifts = FactSheet()
        self.notes = FactSheet()
        self.rosette = Rosette()
        self.results = [label(role="result") for _ in range(_DIE_FACES)]
        for result in self.results:
            result.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.attack = button("Attack", order_tool.attack, "sword-cross", primary=True)
        self.boxes: dict[str, QCheckBox] = {}
        """The tick box of each pick, by its id."""
        self._picks = WidgetHolder()
        self._shortcuts = WidgetHolder()
        tools = row(
            self.attack,
            button("Cancel", order_tool.cancel_attack),
            None,
            icon_button("account-arrow-right-outline", "Show the next unit that could join", self._point_out_next),
            icon_button("crosshairs-gps", "Centre the map on the combat", self._centre_on_target),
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
            self._picks,
            label("Shifts", "section"),
            self.shifts,
            self.rosette,
            self.notes,
        ):
            layout.addWidget(part)
        layout.addStretch(1)

    def follow(self, grid: Grid) -> None:
        previous = self.engagement
        engagement = self._order_tool.engagement
        self.engagement = engagement
        if engagement is None:
            return
        if previous is None or previous.picks != engagement.picks:
            self._list_picks(engagement)
        for id, box in self.boxes.items():
            box.setChecked(id in engagement.chosen)
        self.title.setText(engagement.title)
        self._show_odds(engagement)
        self.refusal.setText(engagement.refusal or "")
        self.refusal.setVisible(bool(engagement.refusal))
        self.attack.setEnabled(not engagement.refusal)
        self.notes.show_facts(list(engagement.notes))
        self.rosette.show_approaches(grid, engagement.approaches)

    def _show_odds(self, engagement: Engagement) -> None:
        attack, defence = engagement.strengths
        net_shift = sum(shift for _, shift in engagement.shifts)
        self.odds.setText(engagement.odds)
        self.strengths.setText(f"{attack} against {defence} is {engagement.raw_odds}\nShifted by {net_shift:+}")
        for face, shown in enumerate(self.results):
            result = engagement.results[face].replace(" ", "") if engagement.results else "–"
            shown.setText(f"{face + 1}\n{result}")
        shifts = [(name, f"{shift:+}") for name, shift in engagement.shifts]
        self.shifts.show_facts(shifts or [("None", "")])

    def _list_picks(self, engagement: Engagement) -> None:
        self.boxes = {pick.id: self._tick_box(pick) for pick in engagement.picks}
        parts: list[QWidget] = []
        for group, picks in groupby(engagement.picks, key=lambda pick: pick.group):
            parts.append(label(group, "muted"))
            parts += [self.boxes[pick.id] for pick in picks]
        self._picks.hold(column(*parts, spacing=0))
        shortcuts = [button(name, partial(self._use_shortcut, name)) for name in engagement.shortcuts]
        self._shortcuts.hold(row(*shortcuts, spacing=4))

    def _tick_box(self, pick: Pick) -> QCheckBox:
        box = QCheckBox(literal(pick.label[-_LONGEST_PICK:]))
        box.clicked.connect(lambda: self._order_tool.set_picks(self._order_tool.picks ^ {pick.id}))
        return box

    def _use_shortcut(self, name: str) -> None:
        if self.engagement:
            self._order_tool.set_picks(self.engagement.shortcuts[name])

    def _centre_on_target(self) -> None:
        if self.engagement:
            self._centre_on(self.engagement.at)

    def _point_out_next(self) -> None:
        if self.engagement is None:
            return
        hexes = [pick.at for pick in self.engagement.picks if pick.at]
        if hexes:
            self._pick_pointed_out = (self._pick_pointed_out + 1) % len(hexes)
            at = hexes[self._pick_pointed_out]
            self._order_tool.pointed_out = at
            self._centre_on(at)
