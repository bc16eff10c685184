"""Asking who should fight a random battle."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from engine.play.design.random_scenarios import FORCE_SIZES
from engine.templates.catalogue import Nation, chronological
from studio.widgets.dialogs import framed, run_dialog
from studio.widgets.parts import configured, label, named


class Opponents(NamedTuple):
    nations: list[str]
    units: list[int]
    attacker: int | None


class _Form(QWidget):
    """The second side can be only a nation that really faced the first."""

    def __init__(self, nations: Mapping[str, Nation]) -> None:
        super().__init__()
        self._nations = nations
        names = "period", "first", "second", "first_size", "second_size", "mission"
        self.boxes = boxes = {
            name: configured(
                named(QComboBox(), name.replace("_", " ").capitalize()), objectName=name, maxVisibleItems=16
            )
            for name in names
        }
        grid = QGridLayout(self)
        rows = {
            "Period": ["period"],
            "First side": ["first", "first_size"],
            "Second side": ["second", "second_size"],
            "Mission": ["mission"],
        }
        for line, (title, held) in enumerate(rows.items()):
            grid.addWidget(label(title, "muted"), line, 0)
            for place, name in enumerate(held):
                grid.addWidget(boxes[name], line, 1 + place, 1, 3 - len(held))
        grid.setColumnMinimumWidth(1, 190)
        for name in "first_size", "second_size":
            boxes[name].addItems([f"{size.capitalize()}: {units} units" for size, units in FORCE_SIZES.items()])
        boxes["mission"].addItems(["Both advance and meet", "The first side attacks", "The second side attacks"])
        boxes["period"].addItems(sorted({nation.period for nation in nations.values()}, key=chronological))
        boxes["period"].setCurrentIndex(random.randrange(boxes["period"].count()))
        boxes["period"].currentIndexChanged.connect(self._offer_first)
        boxes["first"].activated.connect(self._offer_second)
        self._offer_first()

    def _offer(self, name: str, keys: list[str]) -> None:
        self.boxes[name].clear()
        for key in sorted(keys, key=lambda key: self._nations[key].name):
            self.boxes[name].addItem(self._nations[key].name, key)

    def _offer_first(self) -> None:
        self._offer(
            "first",
            [key for key, nation in self._nations.items() if nation.period == self.boxes["period"].currentText()],
        )
        self._offer_second()

    def _offer_second(self) -> None:
        self._offer(
            "second",
            [key for key in self._nations[self.boxes["first"].currentData()].opponents if key in self._nations],
        )


def ask_for_opponents(parent: QWidget, nations: Mapping[str, Nation]) -> Opponents | None:
    """None if the templates pair no nations. Raises `Cancelled`."""
    paired = {
        key: nation
        for key, nation in nations.items()
        if nation.units and any(enemy in nations for enemy in nation.opponents)
    }
    if not paired:
        return None
    form = _Form(
        {
            key: nation
            for key, nation in nations.items()
            if key in paired or any(key in other.opponents for other in paired.values())
        }
    )
    run_dialog(framed(parent, "Who fights?", form, "Generate"))
    boxes = form.boxes
    sizes = list(FORCE_SIZES.values())
    return Opponents(
        [boxes[side].currentData() or boxes["first"].currentData() for side in ("first", "second")],
        [sizes[boxes[f"{side}_size"].currentIndex()] for side in ("first", "second")],
        (None, 0, 1)[boxes["mission"].currentIndex()],
    )
