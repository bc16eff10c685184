"""Choosing a preset, with a look at the grades that it would give."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from engine.edit.edits import Edit, together
from engine.model.limits import BadInput
from engine.play.design.victory_fixes import goals_and_grades
from engine.play.design.victory_presets import PRESETS, PresetName, likely_attacker, preset_victory
from studio.document.document import Document
from studio.widgets.dialogs import dialog_around, enable_going_ahead, resize_within_screen, run_dialog
from studio.widgets.parts import column, label, named, row
from studio.workspaces.deploy.cards import Card, CardList
from studio.workspaces.deploy.victory.cards import grade_card, greatest_first
from studio.workspaces.shared.deleting import agree_to_loose_ends

_DIALOG_SIZE = QSize(900, 560)
_REPLACING_NOTE = "This replaces the present goals and grades. Undo brings them back."


def preset_cards() -> list[Card]:
    return [Card(name, preset.title, preset.help) for name, preset in PRESETS.items()]


class PresetChooser(QWidget):
    """The presets, beside who attacks and the grades that would follow."""

    def __init__(self, document: Document, first: str) -> None:
        super().__init__()
        self._document = document
        scenario = document.scenario
        self.presets = CardList("Presets")
        self.presets.show_cards(preset_cards())
        self.presets.select(first)
        self.attacker = named(QComboBox(), "The attacker")
        for id, side in scenario.sides.items():
            self.attacker.addItem(side.title, id)
        self.attacker.setCurrentIndex(self.attacker.findData(likely_attacker(scenario)))
        self._attacker_row = row(label("The attacker is"), self.attacker, None)
        self.preview = CardList("The grades that it gives")
        self.presets.currentRowChanged.connect(self._show_preview)
        self.attacker.activated.connect(self._show_preview)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(16)
        layout.addWidget(self.presets, 2)
        layout.addWidget(column(self._attacker_row, self.preview), 3)

    @property
    def name(self) -> PresetName:
        return list(PRESETS)[self.presets.currentRow()]

    def edit(self) -> Edit:
        """The edit that applies the chosen preset. Raises `BadInput` if it does not suit the scenario."""
        document = self._document
        return preset_victory(document.scenario, self.name, self.attacker.currentData(), document.staff.length())

    def _show_preview(self) -> None:
        draft = replace(self._document.scenario, goals={}, grades={})
        self._attacker_row.setEnabled(PRESETS[self.name].has_attacker)
        try:
            self.edit().apply(draft)
        except BadInput as refusal:
            self.preview.placeholder = str(refusal)
        side_colours = self._document.pieces.side_colours
        self.preview.show_cards([grade_card(draft, grade, side_colours) for grade in greatest_first(draft)])
        enable_going_ahead(self.window(), bool(draft.goals))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_preview()


def use_preset(parent: QWidget, document: Document, first: str = "assault") -> None:
    """Ask for a preset, and apply it as one undo step. Raises `Cancelled` or `BadInput`."""
    scenario = document.scenario
    if len(scenario.sides) != 2:
        raise BadInput("A battle needs exactly two sides.")
    chooser = PresetChooser(document, first)
    content = column(chooser, label(_REPLACING_NOTE, "muted")) if scenario.goals else chooser
    dialog = dialog_around(parent, "Presets", content, "Use it")
    resize_within_screen(dialog, _DIALOG_SIZE, parent)
    run_dialog(dialog)
    step_name = f"Use the preset “{PRESETS[chooser.name].title}”"
    edit = chooser.edit()
    tidying = agree_to_loose_ends(parent, document, goals_and_grades(scenario), "Replace")
    document.do(step_name, together([tidying, edit]))
