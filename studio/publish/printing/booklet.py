"""All the pages in order, as a PDF or one at a time as images."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from engine.disk.saving import write_whole
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.rules.registry import ruleset_named, shareable
from studio.publish.drawing import SMOOTH, Progress, ignore_progress
from studio.publish.frame import dotted
from studio.publish.printing.counter_sheets import counter_mm, counter_pages
from studio.publish.printing.handouts import Handouts
from studio.publish.printing.map_sheets import MapSheets
from studio.publish.printing.pages import MARGIN, Page, PrintOptions, write
from studio.publish.printing.roster import rosters

_DOTS_PER_INCH = 1200
_MM_PER_INCH = 25.4
_FOOT_TYPE_SIZE = 2.8
_LONGEST_PAGE_TITLE = 48


def _set_page_size(pdf: QPdfWriter, page: Page) -> None:
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(QSizeF(*page.size), QPageSize.Unit.Millimeter, "", exact))
    pdf.setPageMargins(QMarginsF())


class Booklet:
    """All that is needed to play a scenario on a table.

    Making one raises `BadInput` if the map would be too large. It must be used on the thread that made it.
    """

    def __init__(self, scenario: Scenario, options: PrintOptions) -> None:
        scenario = shareable(scenario)
        self._scenario = scenario
        ruleset = ruleset_named(scenario.ruleset)
        sheets = MapSheets(scenario, options)
        handouts = Handouts(scenario, ruleset, options, sheets.tiling)
        map_pages = sheets.pages()
        self.pages = [*handouts.cover(), *handouts.track(), *handouts.charts(), *map_pages]
        # The secret pages come last, where they can be handed out without being read.
        for roster in rosters(scenario):
            self.pages += [*handouts.orders(roster), *counter_pages(scenario, ruleset, roster, options)]
        width, height = sheets.tiling.extent
        self.summary = (
            f"{counted(len(self.pages), 'page')}. The map is {width:,.0f} × {height:,.0f} mm, on"
            f" {counted(len(map_pages), 'sheet')}. Counters are {counter_mm(options):g} mm."
        )

    def _paint_page(self, painter: QPainter, number: int, dots_per_mm: float) -> None:
        """Paint a page, counted from 0, with its running foot."""
        page = self.pages[number]
        width, height = page.size
        left_foot = dotted(self._scenario.board.survey.credit, self._scenario.about.title)
        right_foot = dotted(page.title[:_LONGEST_PAGE_TITLE], str(number + 1))
        painter.save()
        painter.setRenderHints(SMOOTH)
        painter.scale(dots_per_mm, dots_per_mm)
        write(painter, left_foot, (MARGIN, height - MARGIN), _FOOT_TYPE_SIZE, room=width * 0.6)
        write(painter, right_foot, (width - MARGIN, height - MARGIN), _FOOT_TYPE_SIZE, anchor=1, bold=True)
        page.paint(painter)
        painter.restore()

    def image(self, number: int, longer_side: int) -> QImage:
        """A page, counted from 0, as an image whose longer side is so many pixels."""
        width, height = self.pages[number].size
        scale = longer_side / max(width, height)
        image = QImage(round(width * scale), round(height * scale), QImage.Format.Format_RGB32)
        image.fill(QColor("#ffffff"))
        with QPainter(image) as painter:
            self._paint_page(painter, number, scale)
        return image

    def save(self, path: Path, progress: Progress = ignore_progress) -> None:
        """Save every page in one PDF."""
        about = self._scenario.about
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setTitle(about.title)
        pdf.setAuthor(about.author)
        pdf.setCreator("Hexfront")
        pdf.setResolution(_DOTS_PER_INCH)
        _set_page_size(pdf, self.pages[0])  # The painter starts the first page.
        with QPainter(pdf) as painter:
            for number, page in enumerate(self.pages):
                progress(number / len(self.pages))
                if number > 0:
                    _set_page_size(pdf, page)
                    pdf.newPage()
                self._paint_page(painter, number, _DOTS_PER_INCH / _MM_PER_INCH)
        write_whole(path, bytes(buffer.data().data()))
