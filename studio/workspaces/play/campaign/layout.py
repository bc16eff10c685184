"""Where the cards and arrows of a campaign's diagram go.

Cards stand on a grid, each to the right of those that lead to it, and the grid wraps as text does. Arrows run only in
the gaps between columns and rows, so none crosses a card. Those that lead to the same card share their lanes.
"""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize

from engine.play.campaign.model import RESULTS, Campaign, Result

CARD_WIDTH = 168
PICTURE_HEIGHT = 68
TITLE_HEIGHT = 24
RESULT_HEIGHT = 19
CARD_HEIGHT = PICTURE_HEIGHT + TITLE_HEIGHT + len(RESULTS) * RESULT_HEIGHT + 3
_COLUMN_GAP = 52
_ROW_GAP = 16
_LANE = 7
"""How much each lane adds to the gap between two rows."""
_ARROWHEAD_ROOM = 7
_PORT_ROOM = 6
_FEWEST_COLUMNS = 2


class Slot(NamedTuple):
    """A place on the grid."""

    column: int
    row: int


class Arrow(NamedTuple):
    """From a result on one card to the card that it leads to."""

    source: str
    result: Result
    target: str
    points: list[QPointF]


def result_rect(card: QRectF, result: Result) -> QRectF:
    """The line of a card that names a result, and from which its arrow starts."""
    top = card.top() + PICTURE_HEIGHT + TITLE_HEIGHT + RESULTS.index(result) * RESULT_HEIGHT
    return QRectF(card.left(), top, card.width(), RESULT_HEIGHT)


def port(card: QRectF, result: Result) -> QPointF:
    """Where a result's arrow leaves its card."""
    return QPointF(card.right(), result_rect(card, result).center().y())


def columns_within(width: int) -> int:
    """How many cards fit side by side."""
    return max((width - _COLUMN_GAP) // (CARD_WIDTH + _COLUMN_GAP), _FEWEST_COLUMNS)


def _stages(campaign: Campaign, ids: list[str]) -> list[list[str]]:
    """Some chapters by how many battles may come before each, not counting links that loop back."""
    finished: list[str] = []
    seen: set[str] = set()
    for start in ids:
        # A depth-first search, which finishes with a chapter only after all that follow from it.
        trail = [] if start in seen else [start]
        while trail:
            seen.add(trail[-1])
            unseen = [id for id in campaign.links(trail[-1]).values() if id in ids and id not in seen]
            if unseen:
                trail.append(unseen[0])
            else:
                finished.append(trail.pop())
    depths = dict.fromkeys(ids, 0)
    for place, id in reversed(list(enumerate(finished))):
        for next_id in campaign.links(id).values():
            if next_id in finished[:place]:
                depths[next_id] = max(depths[next_id], depths[id] + 1)
    return [[id for id in ids if depths[id] == depth] for depth in sorted(set(depths.values()))]


def _slots(campaign: Campaign, columns: int) -> dict[str, Slot]:
    """Each chapter's place. Those that cannot be reached have rows of their own, below the rest."""
    reachable = campaign.reachable()
    stages = _stages(campaign, reachable)
    bands = [stages[start : start + columns] for start in range(0, len(stages), columns)]
    strays = [[id] for id in campaign.chapters if id not in reachable]
    bands += [strays[start : start + columns] for start in range(0, len(strays), columns)]
    slots = {}
    top = 0
    for band in bands:
        for column, stage in enumerate(band):
            for place, id in enumerate(stage):
                slots[id] = Slot(column, top + place)
        top += max(map(len, band))
    return slots


class Layout:
    """The `cards` of a campaign by id, its `arrows`, and the `size` that they need."""

    def __init__(self, campaign: Campaign, columns: int) -> None:
        self.slots = _slots(campaign, columns)
        links = [(id, result, target) for id in campaign.chapters for result, target in campaign.links(id).items()]
        self._column_lanes: defaultdict[int, list[str]] = defaultdict(list)
        """The chapters whose arrows run down the gap to the left of each column."""
        self._row_lanes: defaultdict[int, list[str]] = defaultdict(list)
        """The chapters whose arrows run along the gap above each row."""
        for source, _, target in links:
            self._reserve_lanes(source, target)

        rows = 1 + max((slot.row for slot in self.slots.values()), default=0)
        steps = [_ROW_GAP + _LANE * len(self._row_lanes[row]) + CARD_HEIGHT for row in range(rows)]
        self._row_tops = [bottom - CARD_HEIGHT for bottom in accumulate(steps)]
        self.cards = {
            id: QRectF(_left_of(slot.column), self._row_tops[slot.row], CARD_WIDTH, CARD_HEIGHT)
            for id, slot in self.slots.items()
        }
        self.arrows = [Arrow(*link, self._route(*link)) for link in links]
        columns_used = 1 + max((slot.column for slot in self.slots.values()), default=0)
        self.size = QSize(_left_of(columns_used), sum(steps) + _ROW_GAP)

    def _is_next_door(self, source: str, target: str) -> bool:
        return self.slots[target].column == self.slots[source].column + 1

    def _reserve_lanes(self, source: str, target: str) -> None:
        wanted = [self._column_lanes[self.slots[source].column + 1], self._column_lanes[self.slots[target].column]]
        if not self._is_next_door(source, target):
            wanted.append(self._row_lanes[self.slots[target].row])
        for lanes in wanted:
            if target not in lanes:
                lanes.append(target)

    def _lane_x(self, column: int, target: str) -> float:
        lanes = self._column_lanes[column]
        spacing = (_COLUMN_GAP - _ARROWHEAD_ROOM - _PORT_ROOM) / (len(lanes) + 1)
        return _left_of(column) - _ARROWHEAD_ROOM - spacing * (lanes.index(target) + 1)

    def _lane_y(self, row: int, target: str) -> float:
        return self._row_tops[row] - _ROW_GAP / 2 - _LANE * (self._row_lanes[row].index(target) + 0.5)

    def _route(self, source: str, result: Result, target: str) -> list[QPointF]:
        start = port(self.cards[source], result)
        end = self.cards[target].topLeft() + QPointF(0, PICTURE_HEIGHT / 2)
        out_x = self._lane_x(self.slots[source].column + 1, target)
        in_x = self._lane_x(self.slots[target].column, target)
        points = [start, QPointF(out_x, start.y())]
        if not self._is_next_door(source, target):
            across_y = self._lane_y(self.slots[target].row, target)
            points += [QPointF(out_x, across_y), QPointF(in_x, across_y)]
        return [*points, QPointF(in_x, end.y()), end]


def _left_of(column: int) -> int:
    return _COLUMN_GAP + column * (CARD_WIDTH + _COLUMN_GAP)
