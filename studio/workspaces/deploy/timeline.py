"""The scenario on a line of turns. Click an entry to go to it, or drag it to another turn."""

from itertools import groupby

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.model.calendar import MINUTES_A_DAY, date_in_words, time_of, turn_minutes
from engine.play.design.timeline import Entry, entries, weather_by_turn
from studio.document.document import Document
from studio.render.counters import deepened
from studio.render.ink import with_opacity
from studio.widgets.parts import tip
from studio.widgets.theme import COLOURS, icon

_MOST_TURNS = 60
"""A later turn gets a column only if something happens in it."""
_ROW_HEIGHT = 23
_LEAST_COLUMN_WIDTH = 46
_TITLES_WIDTH = 190
_STYLE_SHEET = """
QTableView { font-size: 12px; }
QTableView::item, QHeaderView::section { padding: 0 1px; }
QTableCornerButton::section { background: palette(window); border: none; }
"""
_TRIGGER_COLOUR = "#7a5fb0"
_ICONS = {
    "arrival": "clock-plus-outline",
    "fixed": "lock-outline",
    "trigger": "flash-outline",
    "deadline": "flag-checkered",
}
_STEP_NAMES = {
    "arrival": "Change an arrival",
    "fixed": "Change when a formation is freed",
    "trigger": "Change a trigger's turn",
    "deadline": "Change a goal's turn",
}
_WEATHER_TINTS = ("#4f7fd9", "#1f9e9a", "#8a7a1a", "#8e5bd0")
_SHORT_WORDS = {"Daylight": "Day", "Overcast": "Cloud"}
"""For a spell of one turn, whose cell is narrow."""
_LIGHT_TINTS = {"Daylight": "#e3c04b", "Twilight": "#d9762b", "Night": "#27307a"}


class Timeline(QTableWidget):
    """Rows for the weather, and then one for each entry. The last column is for those that wait for no turn."""

    chosen = Signal(str, str)
    """The table and id of the record whose row has been clicked. The weather's table is `environment`."""
    grown = Signal()
    """It has more rows than it had."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Timeline")
        self._document = document
        self.entries: dict[int, Entry] = {}
        """By row."""
        self.turns: list[int | None] = []
        """By column."""
        self._pressed_row: int | None = None
        self._dragged: Entry | None = None
        """The entry that has been taken hold of, as it was then."""
        self._has_moved = False
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setWordWrap(False)
        self.setStyleSheet(_STYLE_SHEET)
        self.horizontalHeader().setMinimumSectionSize(_LEAST_COLUMN_WIDTH)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        titles = self.verticalHeader()
        titles.setMinimumSectionSize(_ROW_HEIGHT)
        titles.setDefaultSectionSize(_ROW_HEIGHT)
        titles.setFixedWidth(_TITLES_WIDTH)
        titles.setTextElideMode(Qt.TextElideMode.ElideRight)
        titles.sectionClicked.connect(self._go_to)
        self.cellActivated.connect(self._go_to)
        document.interrupted.connect(self._abandon_drag)

    def full_height(self) -> int:
        """The height at which it need not be scrolled."""
        bars = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        return bars + self.rowCount() * _ROW_HEIGHT

    def showEvent(self, event: QShowEvent) -> None:
        self.refill()

    def refill(self) -> None:
        if not self.isVisible():
            return
        document = self._document
        last_turn = min(document.staff.length(), _MOST_TURNS)
        found = entries(document.scenario, document.ruleset, last_turn)
        if self._dragged is None:  # The columns must not shift under the pointer.
            self.turns = [*sorted({*range(1, last_turn + 1), *(entry.turn for entry in found if entry.turn)}), None]
        weather = weather_by_turn(document.scenario, document.ruleset, [turn for turn in self.turns if turn])
        self.entries = dict(enumerate(found, start=len(weather)))
        self.clearSpans()
        self.clearContents()
        rows_before = self.rowCount()
        self.setRowCount(len(weather) + len(found))
        self.setColumnCount(len(self.turns))
        for column, turn in enumerate(self.turns):
            self.setHorizontalHeaderItem(column, self._column_heading(turn))
        for row, (heading, words_by_turn) in enumerate(weather.items()):
            self._show_weather(row, heading, words_by_turn)
        for row, entry in self.entries.items():
            self._show_entry(row, entry)
        if self.rowCount() > rows_before:
            self.grown.emit()

    def _column_heading(self, turn: int | None) -> QTableWidgetItem:
        """A turn's number, above its day where that is new, and above its time if turns are shorter than a day."""
        if turn is None:
            heading = QTableWidgetItem("On call")
            heading.setToolTip("It waits for a trigger or a sighting.")
            return heading
        scenario = self._document.scenario
        schema = self._document.ruleset.schema
        lines = [str(turn)]
        if time := time_of(scenario, schema, turn):
            before = time_of(scenario, schema, turn - 1)
            is_new_day = turn == 1 or before is None or before.date() != time.date()
            day, month, *_ = date_in_words(scenario, schema, turn).split()
            lines.append(f"{day} {month[:3]}" if is_new_day else "")
            if turn_minutes(scenario, schema) % MINUTES_A_DAY:
                lines.append(f"{time.hour:02}:{time.minute:02}")
        heading = QTableWidgetItem("\n".join(lines))
        heading.setToolTip(date_in_words(scenario, schema, turn))
        return heading

    def _put(self, row: int, turn: int | None, text: str, fill: QColor, help: str) -> QTableWidgetItem:
        """Fill the cell of a turn, if that has a column."""
        item = QTableWidgetItem(text)
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setBackground(fill)
        item.setToolTip(tip(help))
        if turn in self.turns:
            self.setItem(row, self.turns.index(turn), item)
        return item

    def _show_weather(self, row: int, heading: str, words_by_turn: dict[int, str]) -> None:
        """Each spell of the same weather is one wide cell."""
        self.setVerticalHeaderItem(row, QTableWidgetItem(icon("weather-partly-cloudy", "muted"), heading))
        kinds = list(dict.fromkeys(words_by_turn.values()))
        for words, spell in groupby(words_by_turn, key=words_by_turn.__getitem__):
            first, *later = spell
            colour = _LIGHT_TINTS.get(words) or _WEATHER_TINTS[kinds.index(words) % len(_WEATHER_TINTS)]
            text = words if later else _SHORT_WORDS.get(words, words)
            item = self._put(row, first, text, with_opacity(colour, 0.3), words)
            if later:
                item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
                self.setSpan(row, self.turns.index(first), 1, 1 + len(later))

    def _show_entry(self, row: int, entry: Entry) -> None:
        title = QTableWidgetItem(icon(_ICONS[entry.kind], "muted"), entry.title)
        title.setToolTip(tip(entry.words))
        self.setVerticalHeaderItem(row, title)
        colour = (
            deepened(self._document.pieces.side_colours.side(entry.side)) if entry.side else QColor(_TRIGGER_COLOUR)
        )
        faint = with_opacity(colour, 0.3)
        for turn in self.turns:
            if turn in entry.lead_up:
                self._put(row, turn, "", faint, entry.words)
        if entry.turn:
            for turn, mark in enumerate(entry.aftermath, start=entry.turn + 1):
                self._put(row, turn, mark, faint, entry.words).setForeground(COLOURS["muted"])
        help = f"{entry.words}\nDrag it to another turn." if entry.move else entry.words
        self._put(row, entry.turn, entry.mark, colour, help).setForeground(QColor("#ffffff"))

    def _go_to(self, row: int) -> None:
        if entry := self.entries.get(row):
            self.chosen.emit(entry.table, entry.id)
        else:
            self.chosen.emit("environment", "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            self._pressed_row = index.row()
            self._has_moved = False
            entry = self.entries.get(index.row())
            if entry and entry.turn == self.turns[index.column()]:
                self._dragged = entry

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Move the dragged entry to a column's turn, whichever row the pointer has strayed into."""
        super().mouseMoveEvent(event)
        column = self.columnAt(round(event.position().x()))
        entry = self._dragged
        if entry is None or entry.move is None or column < 0:
            return
        turn = self.turns[column]
        if turn != entry.turn:
            self._has_moved = True
        if edit := entry.move(turn):
            self._document.extend(edit)
        self.scrollTo(self.model().index(self._pressed_row or 0, column))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        row = self._pressed_row
        entry = self._dragged
        self._pressed_row = None
        self._dragged = None
        if entry and self._has_moved:
            self._document.finish(_STEP_NAMES[entry.kind])
            self.refill()
        elif row is not None:
            self._go_to(row)

    def _abandon_drag(self) -> None:
        self._pressed_row = None
        if self._dragged is not None:
            self._dragged = None
            self._document.cancel()
