"""Drawing up an order at one of a ruleset's desks: dividing stocks among columns, and filling in any other fields."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSpinBox, QWidget

from engine.model.fields import describe
from engine.play.aids import Amounts, Desk, Share
from engine.play.orders import Order
from studio.render.airframes import airframe_image
from studio.widgets.dialogs import framed, run_dialog
from studio.widgets.forms.base import Context
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, configured, label, row, scrolling, tight
from studio.widgets.theme import COLOURS

_COLUMN = 72
_ROWS_IN_VIEW = 8


class DeskForm(QWidget):
    """No box will take more than is left of its stock."""

    def __init__(self, desk: Desk, context: Context, changed: Callable[[], None]) -> None:
        super().__init__()
        self._desk = desk
        self._changed = changed
        self.boxes: dict[str, list[QSpinBox]] = {}
        self._left: dict[str, QLabel] = {}
        self._grid = grid = QGridLayout(self)
        grid.setColumnStretch(1, 1)
        for place, title in enumerate((*desk.columns, desk.remainder) if desk.shares else ()):
            heading = configured(label(title, "muted", wrap=True), alignment=Qt.AlignmentFlag.AlignCenter)
            heading.setFixedWidth(_COLUMN)
            grid.addWidget(heading, 0, place + 2)
        for line, share in enumerate(desk.shares, start=1):
            self._add(line, share)
        self.form = Group(describe(desk.form).only(*desk.fields), replace(context, choices=desk.choices))
        self.form.set_value(desk.fields)
        self.form.edited.connect(changed)
        grid.addWidget(self.form, len(desk.shares) + 1, 0, 1, -1)
        grid.setRowStretch(len(desk.shares) + 2, 1)

    def _add(self, line: int, share: Share) -> None:
        if share.picture:
            picture = airframe_image(share.picture, COLOURS["muted"], self.devicePixelRatioF())
            self._grid.addWidget(configured(QLabel(), pixmap=QPixmap.fromImage(picture)), line, 0)
        names = column(label(f"{share.title[:48]}: {share.total}", "strong"), label(share.note, "muted"), spacing=0)
        self._grid.addWidget(names, line, 1)
        self.boxes[share.id] = boxes = [
            configured(QSpinBox(), maximum=share.total, value=amount, singleStep=max(share.total // 100 * 5, 1))
            for amount in share.amounts
        ]
        for place, (box, title) in enumerate(zip(boxes, self._desk.columns, strict=True)):
            box.setAccessibleName(f"{share.title}: {title}")
            configured(box, accessibleName=f"{share.title}: {title}").setFixedWidth(_COLUMN)
            self._grid.addWidget(box, line, place + 2)
            box.setVisible(place not in share.barred)
            box.valueChanged.connect(lambda _: self._count())
        self._left[share.id] = configured(label(role="strong"), alignment=Qt.AlignmentFlag.AlignCenter)
        self._grid.addWidget(self._left[share.id], line, len(boxes) + 2)
        clear = button(f"All {self._desk.remainder.lower()}", lambda: self.fill(self.amounts | {share.id: ()}))
        self._grid.addWidget(configured(clear, objectName=share.id), line, len(boxes) + 3)

    @property
    def amounts(self) -> dict[str, tuple[int, ...]]:
        return {id: tuple(box.value() for box in boxes) for id, boxes in self.boxes.items()}

    @property
    def order(self) -> Order:
        return self._desk.order(self.amounts, self.form.value)

    def _count(self) -> None:
        for share in self._desk.shares:
            left = share.total - sum(self.amounts[share.id])
            self._left[share.id].setText(str(left))
            for box in (box for box in self.boxes[share.id] if box.maximum() != box.value() + left):
                box.setMaximum(box.value() + left)
        self._changed()

    def fill(self, amounts: Amounts) -> None:
        for share in self._desk.shares:
            for box, amount in zip(self.boxes[share.id], (*amounts.get(share.id, ()), *[0] * 99), strict=False):
                box.blockSignals(True)
                configured(box, maximum=share.total, value=amount)
                box.blockSignals(False)
        self._count()


def draw_up(parent: QWidget, desk: Desk, context: Context, refusal: Callable[[Order], str | None]) -> Order:
    """Raises `Cancelled`."""

    def check() -> None:
        reason.setText(refusal(form.order) or "")
        if go := dialog.findChild(QPushButton, "primary"):
            go.setEnabled(not reason.text())

    form = DeskForm(desk, context, check)
    reason = label(role="error", wrap=True)
    plans = (tight(button(title, partial(form.fill, amounts))) for title, amounts in desk.plans.items() if desk.shares)
    body: QWidget = form
    if len(desk.shares) > _ROWS_IN_VIEW:
        body = scrolling(form)
        body.setMinimumSize(form.sizeHint().width() + 20, 560)
    parts = label(desk.note, "muted", wrap=True), body, row(*plans, reason, spacing=8)
    dialog = framed(parent, desk.title, column(*parts), "Give the order")
    form.fill({share.id: share.amounts for share in desk.shares})
    run_dialog(dialog)
    return form.order
