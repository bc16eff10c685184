"""The things that a scenario can be published as: the choices for each, its proof, and its export."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from engine.formats.packs import Pack
from engine.model.fields import Declared, describe, number
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from engine.model.words import counted
from engine.play.game import Game, seat_levels
from engine.play.ruleset import DEFAULT_LEVEL
from studio.document.document import Document
from studio.publish.animation import AnimationOptions, Film
from studio.publish.drawing import MapDrawing, Progress, Showing, zoom_within
from studio.publish.picture import FORMATS, PictureOptions, draw_picture, framed, picture_zoom, save_picture
from studio.publish.printing.booklet import Booklet
from studio.publish.printing.pages import PrintOptions
from studio.publish.vassal import for_vassal, save_module
from studio.widgets.forms.base import NO_SCENARIO
from studio.widgets.forms.nested import Group
from studio.widgets.parts import WidgetHolder

_PROOF_PIXELS = 1700


@dataclass(frozen=True)
class Proof:
    image: QImage = field(default_factory=QImage)
    note: str = ""
    pages: Sequence[str] = ()
    pack: Pack | None = None


class Product(WidgetHolder):
    """Its methods take in the choices, and return work that may then run on any thread."""

    id: ClassVar[str]
    title: ClassVar[str]
    verb: ClassVar[str]
    icon_name: ClassVar[str]
    about: ClassVar[str]
    kind: ClassVar[str]
    """What its files are called."""
    suffixes: ClassVar[tuple[str, ...]]
    keys: ClassVar[str] = ""
    choices: ClassVar[type[Declared]] = Declared
    changed = Signal()

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__()
        self.document = document
        self.owner = window
        self.form = Group(describe(self.choices), NO_SCENARIO)
        self.form.set_value(defaults(self.choices))
        self.form.edited.connect(self.changed)
        self.hold(self.form)

    def follow(self) -> None:
        """The scenario has changed."""

    def confirm(self) -> None:
        """Before a file is named. It may raise `Cancelled` or `BadInput`."""

    def proof(self, scenario: Scenario, page: int) -> Callable[[Progress], Proof]:
        raise NotImplementedError

    def export(self, scenario: Scenario, path: Path) -> Callable[[Progress], str]:
        """The work returns a remark."""
        raise NotImplementedError


def _plain_proof(scenario: Scenario, showing: Showing, progress: Progress) -> QImage:
    return MapDrawing(scenario, showing, zoom_within(scenario.board, _PROOF_PIXELS)).image(progress)


class PictureProduct(Product):
    id = "picture"
    title = "Picture"
    verb = "Export a picture…"
    icon_name = "image-outline"
    keys = "Ctrl+Shift+E"
    about = "Name the file .png, .jpg or .svg. An SVG stays sharp at any size, and opens in drawing programs."
    kind = "Pictures"
    suffixes = tuple(FORMATS)
    choices = PictureOptions

    def proof(self, scenario: Scenario, page: int) -> Callable[[Progress], Proof]:
        options = PictureOptions(**self.form.value)

        def work(progress: Progress) -> Proof:
            full = framed(scenario, options, picture_zoom(scenario, options))
            small = framed(scenario, options, min(full.zoom, zoom_within(scenario.board, _PROOF_PIXELS)))
            return Proof(draw_picture(small, progress), f"{full.size.width():,} × {full.size.height():,} pixels.")

        return work

    def export(self, scenario: Scenario, path: Path) -> Callable[[Progress], str]:
        options = PictureOptions(**self.form.value)
        return lambda progress: "{:,} × {:,} pixels.".format(*save_picture(scenario, path, options, progress).toTuple())


class PrintProduct(Product):
    id = "print"
    title = "Print and play"
    verb = "Export a PDF…"
    icon_name = "printer-outline"
    keys = "Ctrl+P"
    about = "One PDF with the map, counters, each side's briefing and order of battle, a turn track and the charts."
    kind = "PDF files"
    suffixes = (".pdf",)
    choices = PrintOptions

    def proof(self, scenario: Scenario, page: int) -> Callable[[Progress], Proof]:
        options = PrintOptions(**self.form.value)

        def work(progress: Progress) -> Proof:
            booklet = Booklet(scenario, options)
            progress(0.5)
            image = booklet.image(min(page, len(booklet.pages) - 1), _PROOF_PIXELS)
            return Proof(image, booklet.summary, [one.title for one in booklet.pages])

        return work

    def export(self, scenario: Scenario, path: Path) -> Callable[[Progress], str]:
        options = PrintOptions(**self.form.value)

        def work(progress: Progress) -> str:
            (booklet := Booklet(scenario, options)).save(path, progress)
            return booklet.summary

        return work


class VassalProduct(Product):
    id = "vassal"
    title = "VASSAL"
    verb = "Export a VASSAL module…"
    icon_name = "view-grid-outline"
    about = (
        "A board with a numbered grid, counters in their starting hexes, and a private window for each side with its"
        " briefing and reinforcements. VASSAL does not apply the rules, so give players the printed charts too."
    )
    kind = "VASSAL modules"
    suffixes = (".vmod",)

    def proof(self, scenario: Scenario, page: int) -> Callable[[Progress], Proof]:
        def work(progress: Progress) -> Proof:
            shown, _, warnings = for_vassal(scenario)
            placed = len(scenario.on_map())
            tally = f"{counted(placed, 'counter')} on the board, and {len(scenario.units) - placed:,} waiting off it."
            return Proof(_plain_proof(shown, Showing(), progress), " ".join([tally, *warnings]))

        return work

    def export(self, scenario: Scenario, path: Path) -> Callable[[Progress], str]:
        return lambda progress: " ".join(save_module(scenario, path, progress))


class _Filming(AnimationOptions):
    seed: int = number(1, "Seed", 1, 999_999_999, "For the computer's own game.")


class AnimationProduct(Product):
    id = "animation"
    title = "Animation"
    verb = "Export the game as a GIF…"
    icon_name = "movie-open-outline"
    about = "The test game or finished match that is in Play. If there is none, the computer plays one."
    kind = "Animations"
    suffixes = (".gif",)
    choices = _Filming

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(document, window)
        self._games: dict[int, Game] = {}

    def follow(self) -> None:
        self._games = {}

    def _film(self, scenario: Scenario) -> Callable[[Progress], Film]:
        options = _Filming(**self.form.value)
        ruleset = self.document.ruleset
        games = self._games
        given = played.rewound_to(len(played.moves)) if (played := self.document.played()) else None

        def work(progress: Progress) -> Film:
            if (game := given or games.get(options.seed)) is None:
                game = Game(ruleset, scenario, options.seed)
                levels = seat_levels(scenario, [DEFAULT_LEVEL] * 2)
                while game.decision:
                    progress(0)
                    game.apply(game.computer_order(levels[game.decision.seat]))
                games.clear()
                games[options.seed] = game
            return Film(game, options, progress)

        return work

    def proof(self, scenario: Scenario, page: int) -> Callable[[Progress], Proof]:
        filming = self._film(scenario)
        whose = "the game in Play" if self.document.played() else "the computer's game"

        def work(progress: Progress) -> Proof:
            count = len((film := filming(progress)).moments)
            return Proof(film.frame(min(page, count - 1)), f"{counted(count, 'frame')} of {whose}.", ["Frame"] * count)

        return work

    def export(self, scenario: Scenario, path: Path) -> Callable[[Progress], str]:
        filming = self._film(scenario)

        def work(progress: Progress) -> str:
            (film := filming(progress)).save(path, progress)
            return f"{counted(len(film.moments), 'frame')}."

        return work


class TiledProduct(Product):
    id = "tiled"
    title = "Tiled"
    verb = "Export for Tiled…"
    icon_name = "hexagon-multiple"
    about = "The map alone, with a picture of its tiles beside it. Hexfront reads it back with the terrain unchanged."
    kind = "Tiled maps"
    suffixes = (".tmx", ".tmj")

    def proof(self, scenario: Scenario, page: int) -> Callable[[Progress], Proof]:
        return lambda progress: Proof(_plain_proof(scenario, Showing(units=False, objectives=False), progress))

    def export(self, scenario: Scenario, path: Path) -> Callable[[Progress], str]:
        from studio.publish.tiled import save_tiled

        return lambda _: f"Keep {' and '.join(one.name for one in save_tiled(scenario, path))} together."
