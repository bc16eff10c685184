"""The controls for one chapter of a campaign: where its results lead, and what goes on from it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.campaign.model import RESULTS, Campaign, Chapter, Result
from engine.play.campaign.veterans import usual_replacements
from engine.rules.registry import ruleset_named
from studio.widgets.parts import configured, label, named, tip
from studio.workspaces.play.campaign.cards import numbered_title, result_titles

_FORMATION_ID = Qt.ItemDataRole.UserRole
_REPLACEMENTS = 0, 10, 25, 50, 75, 90, 100
_SHORTEST_CHOICE = 12
_ABOUT_CARRYING = "Each takes the place of a formation of the same name there or, if there is none, joins its side."


def choice_box(name: str) -> QComboBox:
    """A drop-down list that a long title does not widen."""
    box = configured(QComboBox(), objectName=name, minimumContentsLength=_SHORTEST_CHOICE)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def _replacements_title(percent: int) -> str:
    return {0: "None", 100: "All losses"}.get(percent, f"{percent}% of losses")


def _usual_replacements(scenario: Scenario) -> int | None:
    # The scenario's rules may not be installed, which its card reports.
    with suppress(BadInput):
        return usual_replacements(scenario, ruleset_named(scenario.ruleset).schema)
    return None


def _stocks_title(scenario: Scenario) -> str:
    with suppress(BadInput):
        return ruleset_named(scenario.ruleset).schema.campaign_fields.stocks
    return ""


class ChapterForm(QWidget):
    """Shows a chapter, and reports each change to it."""

    edited = Signal(object)
    """Carries the changed `Chapter`."""

    _chapter: Chapter

    def __init__(self) -> None:
        super().__init__()
        self._scenario_in_tree: Scenario | None = None
        self._items: dict[str | None, QTreeWidgetItem] = {}
        self._side_items: dict[str, QTreeWidgetItem] = {}
        form = QFormLayout()
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._link_labels = {result: label(role="muted") for result in RESULTS}
        self.links = {result: choice_box(result) for result in RESULTS}
        for result, box in self.links.items():
            box.activated.connect(partial(self._take_link, result))
            form.addRow(self._link_labels[result], box)
        self.replacements = named(choice_box("replacements"), "Replacements")
        self.replacements.setToolTip(tip("How far the ticked formations are made good before the next scenario."))
        self.replacements.activated.connect(self._take_replacements)
        form.addRow(label("Replacements", "muted"), self.replacements)
        self.formations = configured(named(QTreeWidget(), "Formations that go on"), headerHidden=True)
        # The style's own empty box can hardly be seen on a dark panel.
        self.formations.setStyleSheet("::indicator:unchecked { border: 1px solid gray; border-radius: 2px; }")
        self.formations.itemChanged.connect(self._take_tick)
        self.stocks = QCheckBox()
        self.stocks.setToolTip(tip("A side that sends any formation on takes what it has left of these."))
        self.stocks.clicked.connect(self._take_stocks)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(form)
        layout.addWidget(label("Formations that go on to the next scenario", "section"))
        layout.addWidget(self.formations, 1)
        layout.addWidget(label(_ABOUT_CARRYING, "muted", wrap=True))
        layout.addWidget(self.stocks)

    def show_chapter(self, campaign: Campaign, id: str) -> None:
        self._chapter = chapter = campaign.chapters[id]
        for result, title in result_titles(chapter.scenario).items():
            self._link_labels[result].setText(title)
            box = named(self.links[result], title)
            box.clear()
            box.addItem("The campaign ends", None)
            for other_id in campaign.chapters:
                box.addItem(numbered_title(campaign, other_id), other_id)
            box.setCurrentIndex(max(box.findData(chapter.following.get(result, "")), 0))
        self._show_replacements()
        stocks_title = _stocks_title(chapter.scenario)
        self.stocks.setText(f"{stocks_title} go on too")
        self.stocks.setChecked(chapter.stocks)
        self.stocks.setVisible(bool(stocks_title))
        with QSignalBlocker(self.formations):
            if chapter.scenario is not self._scenario_in_tree:
                self._list_formations(chapter.scenario)
            self._show_ticks()

    def _show_replacements(self) -> None:
        chosen = self._chapter.replacements
        usual = _usual_replacements(self._chapter.scenario)
        box = self.replacements
        box.clear()
        box.addItem("As the rules have it" if usual is None else f"As the rules have it ({usual}%)", None)
        box.setEnabled(usual is not None)
        for percent in sorted({*_REPLACEMENTS, chosen or 0}):
            box.addItem(_replacements_title(percent), percent)
        box.setCurrentIndex(0 if chosen is None else box.findData(chosen))

    def _list_formations(self, scenario: Scenario) -> None:
        self._scenario_in_tree = scenario
        self._items = {}
        self._side_items = {}
        self.formations.clear()
        for side in scenario.sides.values():
            side_item = QTreeWidgetItem(self.formations, [side.title])
            self._side_items[side.id] = side_item
            formations = scenario.formations_of_side(side.id)
            parents_first = sorted(formations, key=lambda formation: len(scenario.chain_of_command(formation.id)))
            for formation in parents_first:
                item = QTreeWidgetItem(self._items.get(formation.parent, side_item), [formation.title])
                item.setData(0, _FORMATION_ID, formation.id)
                self._items[formation.id] = item
        self.formations.expandAll()

    def _show_ticks(self) -> None:
        """Tick the formations that go on. One that goes with its superior cannot be unticked by itself."""
        chapter = self._chapter
        for id, item in self._items.items():
            _, *superiors = chapter.scenario.chain_of_command(id or "")
            goes_with_superior = any(above.id in chapter.carried for above in superiors)
            is_carried = goes_with_superior or id in chapter.carried
            item.setCheckState(0, Qt.CheckState.Checked if is_carried else Qt.CheckState.Unchecked)
            item.setDisabled(goes_with_superior)
        for side, item in self._side_items.items():
            highest = self._highest_formations(side)
            state = Qt.CheckState.Unchecked
            if highest and all(id in chapter.carried for id in highest):
                state = Qt.CheckState.Checked
            item.setCheckState(0, state)

    def _highest_formations(self, side: str) -> list[str]:
        return [formation.id for formation in self._chapter.scenario.formations_of_side(side) if not formation.parent]

    def _take_link(self, result: Result, index: int) -> None:
        self.edited.emit(self._chapter.with_link(result, self.links[result].itemData(index)))

    def _take_replacements(self, index: int) -> None:
        self.edited.emit(replace(self._chapter, replacements=self.replacements.itemData(index)))

    def _take_stocks(self, go_on: bool) -> None:
        self.edited.emit(replace(self._chapter, stocks=go_on))

    def _take_tick(self, item: QTreeWidgetItem) -> None:
        """A side's tick stands for all its formations."""
        side = next((id for id, side_item in self._side_items.items() if side_item is item), None)
        ticked = [item.data(0, _FORMATION_ID)] if side is None else self._highest_formations(side)
        carried = [other for other in self._chapter.carried if other not in ticked]
        if item.checkState(0) == Qt.CheckState.Checked:
            carried += ticked
        self.edited.emit(replace(self._chapter, carried=tuple(carried)))
