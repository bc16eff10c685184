"""Drawing up an order at one of a ruleset's desks: dividing stocks among columns, and filling in any other fields."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSpinBox, QWidget

from engine.model.fields import describe
from engine.play.aids import Amounts, Desk, Share
from engine.play.orders import Order
from studio.render.airframes import airframe_image
from studio.widgets.dialogs import dialog_around, run_dialog
from studio.widgets.forms.base import Context
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, configured, label, named, row, scrolling, tight
from studio.widgets.theme import COLOURS

_PICTURE_COLUMN = 0
_NAME_COLUMN = 1
_FIRST_AMOUNT_COLUMN = 2
_AMOUNT_WIDTH = 72
_LONGEST_TITLE = 48
_ROWS_IN_VIEW = 8


class DeskForm(QWidget):
    """A row of boxes for each of a desk's stocks, over its other fields. No box takes more than is left."""

    def __init__(self, desk: Desk, context: Context, changed: Callable[[], None]) -> None:
        super().__init__()
        self._desk = desk
        self._changed = changed
        self.boxes: dict[str, list[QSpinBox]] = {}
        """For each share, by its id, a box for each column."""
        self._remainders: dict[str, QLabel] = {}
        self._grid = QGridLayout(self)
        self._grid.setColumnStretch(_NAME_COLUMN, 1)
        if desk.shares:
            self._add_headings()
        for line, share in enumerate(desk.shares, start=1):
            self._add_share(line, share)
        self.form = Group(describe(desk.form).only(*desk.fields), replace(context, choices=desk.choices))
        self.form.set_value(desk.fields)
        self.form.edited.connect(changed)
        form_line = len(desk.shares) + 1
        self._grid.addWidget(self.form, form_line, 0, 1, -1)
        self._grid.setRowStretch(form_line + 1, 1)

    def _add_headings(self) -> None:
        for place, title in enumerate((*self._desk.columns, self._desk.remainder), start=_FIRST_AMOUNT_COLUMN):
            heading = configured(label(title, "muted", wrap=True), alignment=Qt.AlignmentFlag.AlignCenter)
            heading.setFixedWidth(_AMOUNT_WIDTH)
            self._grid.addWidget(heading, 0, place)

    def _add_share(self, line: int, share: Share) -> None:
        if share.picture:
            picture = airframe_image(share.picture, COLOURS["muted"], self.devicePixelRatioF())
            self._grid.addWidget(configured(QLabel(), pixmap=QPixmap.fromImage(picture)), line, _PICTURE_COLUMN)
        name = label(f"{share.title[:_LONGEST_TITLE]}: {share.total}", "strong")
        self._grid.addWidget(column(name, label(share.note, "muted"), spacing=0), line, _NAME_COLUMN)

        step = max(share.total // 100 * 5, 1)  # About a twentieth, in a round figure.
        self.boxes[share.id] = []
        for place, (title, amount) in enumerate(zip(self._desk.columns, share.amounts, strict=True)):
            box = configured(QSpinBox(), maximum=share.total, value=amount, singleStep=step)
            named(box, f"{share.title}: {title}")
            box.setFixedWidth(_AMOUNT_WIDTH)
            self._grid.addWidget(box, line, _FIRST_AMOUNT_COLUMN + place)
            box.setVisible(place not in share.barred)
            box.valueChanged.connect(self._count_remainders)
            self.boxes[share.id].append(box)

        remainder_column = _FIRST_AMOUNT_COLUMN + len(share.amounts)
        self._remainders[share.id] = configured(label(role="strong"), alignment=Qt.AlignmentFlag.AlignCenter)
        self._grid.addWidget(self._remainders[share.id], line, remainder_column)
        clear = button(f"All {self._desk.remainder.lower()}", lambda: self.fill(self.amounts | {share.id: ()}))
        self._grid.addWidget(configured(clear, objectName=share.id), line, remainder_column + 1)

    @property
    def amounts(self) -> dict[str, tuple[int, ...]]:
        return {id: tuple(box.value() for box in boxes) for id, boxes in self.boxes.items()}

    @property
    def order(self) -> Order:
        return self._desk.order(self.amounts, self.form.value)

    def fill(self, amounts: Amounts) -> None:
        """Set every box. Any that `amounts` leaves out gets none."""
        for share in self._desk.shares:
            given = amounts.get(share.id, ())
            for place, box in enumerate(self.boxes[share.id]):
                with QSignalBlocker(box):
                    box.setMaximum(share.total)
                    box.setValue(given[place] if place < len(given) else 0)
        self._count_remainders()

    def _count_remainders(self) -> None:
        for share in self._desk.shares:
            boxes = self.boxes[share.id]
            left = share.total - sum(box.value() for box in boxes)
            self._remainders[share.id].setText(str(left))
            for box in boxes:
                # Setting a maximum rewrites the box's text, which would disturb typing in it.
                if box.maximum() != box.value() + left:
                    box.setMaximum(box.value() + left)
        self._changed()


def ask_at_desk(parent: QWidget, desk: Desk, context: Context, refusal: Callable[[Order], str | None]) -> Order:
    """The order that the player draws up. He cannot give it while it would be refused. Raises `Cancelled`."""

    def check() -> None:
        reason.setText(refusal(form.order) or "")
        if give_button := dialog.findChild(QPushButton, "primary"):
            give_button.setEnabled(not reason.text())

    form = DeskForm(desk, context, check)
    reason = label(role="error", wrap=True)
    plans = []
    if desk.shares:
        plans = [tight(button(title, partial(form.fill, amounts))) for title, amounts in desk.plans.items()]
    body: QWidget = form
    if len(desk.shares) > _ROWS_IN_VIEW:
        body = scrolling(form)
        body.setMinimumSize(form.sizeHint().width() + 20, 560)
    content = column(label(desk.note, "muted", wrap=True), body, row(*plans, reason, spacing=8))
    dialog = dialog_around(parent, desk.title, content, "Give the order")
    form.fill({share.id: share.amounts for share in desk.shares})
    run_dialog(dialog)
    return form.order
