"""All the pages in order, as a PDF or one at a time as images."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from engine.disk.saving import write_whole
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.rules.registry import ruleset_named, shareable
from studio.publish.drawing import SMOOTH, Progress, unwatched
from studio.publish.printing.counter_sheets import counter_mm, counter_pages
from studio.publish.printing.handouts import Handouts
from studio.publish.printing.map_sheets import MapSheets
from studio.publish.printing.pages import MARGIN, PrintOptions, write
from studio.publish.printing.roster import rosters

_DOTS_AN_INCH = 1200
_MM_AN_INCH = 25.4


class Booklet:
    """Raises `BadInput` if the map would be too large. It must be used on the thread that made it."""

    def __init__(self, scenario: Scenario, options: PrintOptions) -> None:
        self._scenario = scenario = shareable(scenario)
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

    def _paint(self, painter: QPainter, number: int, dots_a_mm: float) -> None:
        page = self.pages[number]
        scenario = self._scenario
        width, height = page.size
        credit = scenario.board.survey.credit
        painter.save()
        painter.setRenderHints(SMOOTH)
        painter.scale(dots_a_mm, dots_a_mm)
        left = "  ·  ".join(filter(None, [credit, scenario.about.title]))
        right = f"{page.title[:48]}  ·  {number + 1}"
        write(painter, left, (MARGIN, height - MARGIN), 2.8, 0, width * 0.6)
        write(painter, right, (width - MARGIN, height - MARGIN), 2.8, 1, bold=True)
        page.paint(painter)
        painter.restore()

    def image(self, number: int, longer_side: int) -> QImage:
        scale = longer_side / max(size := self.pages[number].size)
        image = QImage(round(size[0] * scale), round(size[1] * scale), QImage.Format.Format_RGB32)
        image.fill(QColor("#ffffff"))
        with QPainter(image) as painter:
            self._paint(painter, number, scale)
        return image

    def save(self, path: Path, progress: Progress = unwatched) -> None:
        buffer = QBuffer()
        about = self._scenario.about
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setTitle(about.title)
        pdf.setAuthor(about.author)
        pdf.setCreator("Hexfront")
        pdf.setResolution(_DOTS_AN_INCH)

        def size_for(number: int) -> None:
            size = QSizeF(*self.pages[number].size)
            pdf.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
            pdf.setPageMargins(QMarginsF())

        size_for(0)
        with QPainter(pdf) as painter:
            for number in range(len(self.pages)):
                progress(number / len(self.pages))
                if number:
                    size_for(number)
                    pdf.newPage()
                self._paint(painter, number, _DOTS_AN_INCH / _MM_AN_INCH)
        write_whole(path, bytes(buffer.data().data()))
