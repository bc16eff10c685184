"""What every product has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from engine.formats.packs import Pack
from engine.model.fields import Declared, describe
from engine.model.scenario import Scenario
from engine.model.schema import defaults
from studio.document.document import Document
from studio.publish.drawing import MapDrawing, MapOptions, Progress, zoom_within
from studio.widgets.forms.base import NO_SCENARIO
from studio.widgets.forms.nested import Group
from studio.widgets.parts import WidgetHolder

PROOF_PIXELS = 1700
"""About how large a proof is drawn: enough to look closer at, and still quick."""

T = TypeVar("T")
Work = Callable[[Progress], T]
"""Slow work that may run on any thread, since it has already taken what it needs from the window."""


@dataclass(frozen=True)
class Proof:
    """A preview of a product: an image or a pack. With neither, its note says why it cannot be made."""

    image: QImage = field(default_factory=QImage)
    note: str = ""
    pages: Sequence[str] = ()
    """The title of every page, if the image is one of several."""
    pack: Pack | None = None


def map_image(scenario: Scenario, showing: MapOptions, progress: Progress) -> QImage:
    """The map with no frame, at the size of a proof."""
    return MapDrawing(scenario, showing, zoom_within(scenario.board, PROOF_PIXELS)).image(progress)


class Product(WidgetHolder):
    """One kind of export, and the form that holds its choices."""

    id: ClassVar[str]
    title: ClassVar[str]
    verb: ClassVar[str]
    """The title of the command that exports it."""
    icon_name: ClassVar[str]
    about: ClassVar[str]
    kind: ClassVar[str]
    """What its files are called."""
    suffixes: ClassVar[tuple[str, ...]]
    keys: ClassVar[str] = ""
    choices: ClassVar[type[Declared]] = Declared
    changed = Signal()
    """A choice has changed."""

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__()
        self.document = document
        self.dialog_parent = window
        self.form = Group(describe(self.choices), NO_SCENARIO)
        self.form.set_value(defaults(self.choices))
        self.form.edited.connect(self.changed)
        self.hold(self.form)

    def follow_scenario(self) -> None:
        """Catch up with a change to the scenario."""

    def confirm(self) -> None:
        """Ask whatever must be asked before a file is named. It may raise `Cancelled` or `BadInput`."""

    def proof(self, scenario: Scenario, page: int) -> Work[Proof]:
        """The work that previews a page of it, with the choices as they are now."""
        raise NotImplementedError

    def export(self, scenario: Scenario, path: Path) -> Work[str]:
        """The work that writes its file, with the choices as they are now, and returns a remark for the status bar."""
        raise NotImplementedError
