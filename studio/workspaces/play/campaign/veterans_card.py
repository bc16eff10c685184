"""What a side's forces have brought from the last battle of a campaign."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout

from engine.model.scenario import Scenario
from engine.play.campaign.model import CarriedFormation, CarriedUnit, Progress
from engine.play.views import Line, Report
from studio.widgets.parts import button, configured, label, named, row
from studio.workspaces.play.controller import PlayController

_HEADINGS = "Formation or unit", "Began", "Lost", "Replaced", "Now", "Experience"
_MOST_LINES_OPEN = 20


def _figures(units: Sequence[CarriedUnit]) -> list[str]:
    began = sum(unit.began for unit in units)
    lost = sum(unit.lost for unit in units)
    replaced = sum(unit.replaced for unit in units)
    goes_on = sum(unit.goes_on for unit in units)
    return [f"{figure:,}" if figure else "–" for figure in (began, lost, replaced, goes_on)]


def _formation_line(formation: CarriedFormation) -> Line:
    units = []
    for unit in formation.units:
        remark = unit.experience
        if unit.lost and not unit.goes_on:
            remark = "None left" if formation.is_stocks else "Destroyed"
        units.append(Line((unit.title, *_figures([unit]), remark)))
    if formation.is_stocks:
        blanks = [""] * (len(_HEADINGS) - 1)
        return Line((formation.title, *blanks), parts=tuple(units))
    remark = formation.experience
    if formation.relieved:
        remark = "Relieved by fresh troops"
    elif not remark and any(unit.experience for unit in formation.units):
        remark = "Gained by some units"
    return Line((formation.title, *_figures(formation.units), remark), parts=tuple(units))


def veterans_report(scenario: Scenario, campaign: Progress | None, seat: str | None) -> Report | None:
    """What a seat's side has carried over, or None if nothing. The umpire is told of both sides."""
    if campaign is None:
        return None
    formations = list(campaign.carried)
    if seat is not None:
        own_side = scenario.side_of(scenario.seats[seat])
        own_places = [place for place, side in enumerate(scenario.sides) if side == own_side]
        formations = [formation for formation in formations if formation.side in own_places]
    if not formations:
        return None
    troops = [formation for formation in formations if not formation.is_stocks]
    stocks = [formation for formation in formations if formation.is_stocks]
    units = [unit for formation in troops for unit in formation.units]
    total = Line(("In all, in points", *_figures(units), ""))
    lines = [*map(_formation_line, troops), total, *map(_formation_line, stocks)]
    return Report("Veterans", _HEADINGS, tuple(lines))


class VeteransCard(QFrame):
    """Lies over the map as a battle begins, for each player until he has put it away or given an order."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self.setObjectName("card")
        self._controller = controller
        self._campaign: Progress | None = None
        self._seen_by: set[str] = set()
        self._shown_to: str | None = None
        self._last_battle = label(role="muted", wrap=True)
        self.tree = configured(named(QTreeWidget(), "Veterans"), uniformRowHeights=True)
        self.tree.setHeaderLabels(list(_HEADINGS))
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 14, 20, 14)
        layout.addWidget(label("Your veterans", "title"))
        layout.addWidget(self._last_battle)
        layout.addWidget(self.tree, 1)
        footer = label("You can see this again in Reports.", "muted")
        layout.addWidget(row(footer, None, button("To battle", self._put_away, "arrow-right", primary=True)))
        # A click on the card must not reach the map under it.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(680, 400)

    def follow(self) -> None:
        controller = self._controller
        if controller.campaign is not self._campaign:
            self._campaign = controller.campaign
            self._seen_by.clear()
            self._shown_to = None
        game = controller.history.game
        # There is room over the map for one card, and the briefing comes first.
        has_room = controller.seating.view is not None and not controller.briefing.is_open
        seat = controller.seating.viewing_seat if has_room else None
        if game is None or game.outcome or seat in self._seen_by:
            seat = None
        elif seat and any(move.seat == seat for move in game.moves):
            self._seen_by.add(seat)
            seat = None
        if seat == self._shown_to:
            return
        self._shown_to = seat
        self.tree.clear()
        report = veterans_report(game.scenario, self._campaign, seat) if game and seat else None
        if report and self._campaign and self._campaign.battles:
            self._last_battle.setText(f"What they bring from “{self._campaign.battles[-1].title}”.")
            self._fill(report)
        self.setVisible(self.tree.topLevelItemCount() > 0)

    def _fill(self, report: Report) -> None:
        for line in report.lines:
            item = QTreeWidgetItem(self.tree, list(line.cells))
            for part in line.parts:
                QTreeWidgetItem(item, list(part.cells))
            has_figures = any(line.cells[1:])
            item.setExpanded(not has_figures)
        if sum(1 + len(line.parts) for line in report.lines) <= _MOST_LINES_OPEN:
            self.tree.expandAll()

    def _put_away(self) -> None:
        if self._shown_to:
            self._seen_by.add(self._shown_to)
        self.follow()
