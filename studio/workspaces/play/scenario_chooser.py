"""Asking what to play."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QListWidget, QWidget

from engine.examples import campaigns, examples
from engine.formats import files, library
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign
from studio.document.recent_files import recent_files
from studio.widgets.dialogs import dialog_around, file_to_open, run_dialog, wait_for
from studio.widgets.parts import column, label, named, row


class _Choice(NamedTuple):
    title: str
    briefing: str
    path: Path | None
    """None for the open scenario."""


def _bundled(parent: QWidget) -> Iterator[_Choice]:
    paths = [*examples().values(), *campaigns().values()]
    contents = wait_for(parent, "Reading the examples…", lambda _: [files.load(path) for path in paths])
    for path, content in zip(paths, contents, strict=True):
        if isinstance(content, Scenario):
            yield _Choice(content.about.title, content.about.briefing, path)
        elif isinstance(content, Campaign):
            yield _Choice(f"{content.about.title} (campaign)", content.about.briefing, path)


def _installed() -> Iterator[_Choice]:
    for pack in library.installed():
        for offering in pack.manifest.offerings:
            title = f"{offering.title} ({pack.manifest.about.title})"
            yield _Choice(title, offering.briefing, pack.folder / offering.file)


def _recent() -> Iterator[_Choice]:
    for path in recent_files():
        if path.name.endswith((".scenario.json", ".campaign.json")):
            yield _Choice(path.name, str(path), path)


def choose_scenario(parent: QWidget, open_scenario: Scenario | None) -> Path | None:
    """The file of the scenario or campaign to play, or None for the open scenario. Raises `Cancelled`."""
    choices = []
    if open_scenario and open_scenario.units:
        about = open_scenario.about
        choices.append(_Choice(f"{about.title} (open in the editor)", about.briefing, None))
    choices += [*_bundled(parent), *_installed(), *_recent()]

    def show_briefing(place: int) -> None:
        briefing.setText(choices[place].briefing if place < len(choices) else "")

    briefing = label(wrap=True)
    briefing.setFixedWidth(340)
    titles = named(QListWidget(), "Scenarios")
    titles.addItems([choice.title for choice in choices])
    titles.addItem("Another file…")
    titles.currentRowChanged.connect(show_briefing)
    titles.setCurrentRow(0)
    dialog = dialog_around(parent, "New game", row(titles, column(briefing, None), spacing=16), "Choose")
    titles.itemDoubleClicked.connect(dialog.accept)
    dialog.resize(720, 400)
    run_dialog(dialog)
    if titles.currentRow() < len(choices):
        return choices[titles.currentRow()].path
    return file_to_open(parent, "New game", "Scenarios, campaigns and packs (*.json *.hexpack)")
