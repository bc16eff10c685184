"""Asking who should fight a random battle."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from engine.play.design.random_scenarios import FORCE_SIZES
from engine.play.design.victory_presets import PRESETS, PresetName
from engine.templates.catalogue import Nation, chronological
from studio.widgets.dialogs import dialog_around, run_dialog
from studio.widgets.parts import configured, label, named

_ATTACKER_BY_MISSION = {"Both advance and meet": None, "The first side attacks": 0, "The second side attacks": 1}


class Opponents(NamedTuple):
    """Who fights a random battle. Each list has an entry for each side."""

    nations: list[str]
    units: list[int]
    attacker: int | None
    """The side that attacks, counted from 0, or None if both advance."""
    preset: PresetName
    """How the battle is won, if a side attacks."""


def _choice_box(name: str) -> QComboBox:
    box = named(QComboBox(), name.replace("_", " ").capitalize())
    return configured(box, objectName=name, maxVisibleItems=16)


def _size_box(name: str) -> QComboBox:
    box = _choice_box(name)
    for size, units in FORCE_SIZES.items():
        box.addItem(f"{size.capitalize()}: {units} units", units)
    return box


def _preset_box() -> QComboBox:
    box = _choice_box("kind_of_attack")
    for name, preset in PRESETS.items():
        if preset.has_attacker:
            box.addItem(preset.title, name)
            box.setItemData(box.count() - 1, preset.help, Qt.ItemDataRole.ToolTipRole)
    return box


class _OpponentsForm(QWidget):
    """A period, two nations with their sizes, and a mission. The second nation must really have faced the first."""

    def __init__(self, nations: Mapping[str, Nation], has_goals: bool) -> None:
        super().__init__()
        self._nations = nations
        self._period = _choice_box("period")
        self._first = _choice_box("first")
        self._second = _choice_box("second")
        self._first_size = _size_box("first_size")
        self._second_size = _size_box("second_size")
        self._mission = _choice_box("mission")
        self._mission.addItems(list(_ATTACKER_BY_MISSION))
        self._preset = _preset_box()
        self._lay_out()
        if not has_goals:
            self._preset.hide()
        self._mission.currentIndexChanged.connect(self._offer_presets)
        self._offer_presets()
        self._period.addItems(sorted({nation.period for nation in nations.values()}, key=chronological))
        self._period.setCurrentIndex(random.randrange(self._period.count()))
        self._period.currentIndexChanged.connect(self._offer_first)
        self._first.activated.connect(self._offer_second)
        self._offer_first()

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        for line, title in enumerate(("Period", "First side", "Second side", "Mission")):
            grid.addWidget(label(title, "muted"), line, 0)
        grid.addWidget(self._period, 0, 1, 1, 2)
        grid.addWidget(self._first, 1, 1)
        grid.addWidget(self._first_size, 1, 2)
        grid.addWidget(self._second, 2, 1)
        grid.addWidget(self._second_size, 2, 2)
        grid.addWidget(self._mission, 3, 1)
        grid.addWidget(self._preset, 3, 2)
        grid.setColumnMinimumWidth(1, 190)

    def opponents(self) -> Opponents:
        first = self._first.currentData()
        # A nation that is listed only as another's opponent may have none of its own, and then fights itself.
        second = self._second.currentData() or first
        units = [self._first_size.currentData(), self._second_size.currentData()]
        return Opponents([first, second], units, self._attacker(), self._preset.currentData())

    def _attacker(self) -> int | None:
        return _ATTACKER_BY_MISSION[self._mission.currentText()]

    def _offer_presets(self) -> None:
        self._preset.setEnabled(self._attacker() is not None)

    def _offer(self, box: QComboBox, keys: list[str]) -> None:
        box.clear()
        for key in sorted(keys, key=lambda key: self._nations[key].name):
            box.addItem(self._nations[key].name, key)

    def _offer_first(self) -> None:
        period = self._period.currentText()
        self._offer(self._first, [key for key, nation in self._nations.items() if nation.period == period])
        self._offer_second()

    def _offer_second(self) -> None:
        first = self._nations[self._first.currentData()]
        self._offer(self._second, [key for key in first.opponents if key in self._nations])


def _nations_at_war(nations: Mapping[str, Nation]) -> dict[str, Nation]:
    """The nations that have units and a known opponent, and those opponents."""
    at_war = set[str]()
    for key, nation in nations.items():
        enemies = [enemy for enemy in nation.opponents if enemy in nations]
        if nation.units and enemies:
            at_war.update([key, *enemies])
    return {key: nation for key, nation in nations.items() if key in at_war}


def ask_for_opponents(parent: QWidget, nations: Mapping[str, Nation], has_goals: bool) -> Opponents | None:
    """Who should fight, or None, without asking, if the templates pair no nations. Raises `Cancelled`.

    The kind of attack is asked only if the rules take goals.
    """
    at_war = _nations_at_war(nations)
    if not at_war:
        return None
    form = _OpponentsForm(at_war, has_goals)
    run_dialog(dialog_around(parent, "Who fights?", form, "Generate"))
    return form.opponents()
