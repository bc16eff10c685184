"""Publishing a game to print and play."""

from pathlib import Path

from engine.model.scenario import Scenario
from studio.publish.drawing import Progress
from studio.publish.printing.booklet import Booklet
from studio.publish.printing.pages import PrintOptions
from studio.workspaces.publish.products.base import PROOF_PIXELS, Product, Proof, Work


class PrintProduct(Product):
    """A PDF of all that is needed to play on a table."""

    id = "print"
    title = "Print and play"
    verb = "Export a PDF…"
    icon_name = "printer-outline"
    keys = "Ctrl+P"
    about = "One PDF with the map, counters, each side's briefing and order of battle, a turn track and the charts."
    kind = "PDF files"
    suffixes = (".pdf",)
    choices = PrintOptions

    def proof(self, scenario: Scenario, page: int) -> Work[Proof]:
        options = PrintOptions(**self.form.value)

        def work(progress: Progress) -> Proof:
            booklet = Booklet(scenario, options)
            progress(0.5)
            titles = [printed_page.title for printed_page in booklet.pages]
            image = booklet.image(min(page, len(titles) - 1), PROOF_PIXELS)
            return Proof(image, booklet.summary, titles)

        return work

    def export(self, scenario: Scenario, path: Path) -> Work[str]:
        options = PrintOptions(**self.form.value)

        def work(progress: Progress) -> str:
            booklet = Booklet(scenario, options)
            booklet.save(path, progress)
            return booklet.summary

        return work
