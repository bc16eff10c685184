"""Linking scenarios into a campaign: where each result leads, and which formations go on."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QMargins
from PySide6.QtWidgets import QDialog, QPushButton, QTabWidget, QVBoxLayout, QWidget

from engine.formats import files
from engine.model.fields import describe
from engine.model.limits import BadInput
from engine.model.records import fresh_ids
from engine.model.scenario import Scenario
from engine.play.campaign.checks import campaign_problems
from engine.play.campaign.model import Campaign, Chapter, Preface, Result
from engine.rules.registry import ruleset_named
from studio.document.document import Document, blank_scenario
from studio.document.file_actions import FileActions
from studio.document.openers import CampaignFile
from studio.widgets.dialogs import ask, file_to_open, reporting_errors, wait_for
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, label, named, row
from studio.workspaces.play.campaign.cards import card_of, numbered_title
from studio.workspaces.play.campaign.chapter_form import ChapterForm, choice_box
from studio.workspaces.play.campaign.diagram import Diagram, DiagramArea
from studio.workspaces.play.campaign.open_campaign import OpenCampaign
from studio.workspaces.play.campaign.previews import Previews
from studio.workspaces.shared.records import form_context

_MOST_PROBLEMS_SHOWN = 3
_PANEL_WIDTH = 340
_MARGINS = QMargins(15, 20, 15, 20)
"""The editor opens a little smaller than the main window."""
_HOW_TO_BEGIN = "Add two or more scenarios, then say where each result leads. The campaign keeps its own copy of each."
_HOW_TO_LINK = "Drag a result onto the scenario that follows it, or onto empty space to end the campaign there."
_ONLY_COPY = "Unless you have saved it as a scenario file, the campaign holds its only copy."


def edit_campaign(
    window: QWidget,
    document: Document,
    file_actions: FileActions,
    file: CampaignFile | None,
    play: Callable[[Campaign], None],
) -> None:
    """Show the campaign editor: on a file, or else on the campaign that the open scenario is part of, or a new one.

    If the designer chooses to play and then backs out, the editor comes back.
    """
    work = _campaign_to_edit(document, file_actions, file)
    work.enter_editor()
    try:
        while _is_to_be_played(CampaignEditor(window, document, file_actions, work)):
            with reporting_errors(window):
                play(work.campaign)
                return
    finally:
        work.leave_editor()


def _campaign_to_edit(document: Document, file_actions: FileActions, file: CampaignFile | None) -> OpenCampaign:
    held = document.container
    if not isinstance(held, OpenCampaign):
        return OpenCampaign(document, file_actions, file or CampaignFile(Campaign()))
    if file is None or held.is_from(file):
        return held
    file_actions.offer_to_save()
    if held.is_from(file):
        # It has just been saved over the very file that was read.
        return held
    document.open(blank_scenario())
    return OpenCampaign(document, file_actions, file)


def _is_to_be_played(editor: "CampaignEditor") -> bool:
    is_accepted = editor.exec()
    editor.deleteLater()
    return bool(is_accepted)


class CampaignEditor(QDialog):
    """The diagram, beside the controls for the selected chapter. It is accepted if the campaign is to be played."""

    def __init__(self, parent: QWidget, document: Document, file_actions: FileActions, work: OpenCampaign) -> None:
        super().__init__(parent)
        self._document = document
        self._file_actions = file_actions
        self._work = work
        self._selected = work.chapter_in_studio
        self._previews = Previews(self, document.tilesets, self.devicePixelRatio())
        self._previews.arrived.connect(self._show_cards)
        self.finished.connect(self._previews.stop)
        self._lay_out()
        self.resize(parent.size().shrunkBy(_MARGINS))
        self._show_afresh()

    @property
    def campaign(self) -> Campaign:
        return self._work.campaign

    def _lay_out(self) -> None:
        self.setWindowTitle("Campaign editor")
        self.diagram = Diagram()
        self.diagram.picked.connect(self._select)
        self.diagram.opened.connect(lambda _: self._edit_button.click())
        self.diagram.linked.connect(self._link)
        self._area = DiagramArea(self.diagram)
        self._hint = label(role="muted", wrap=True)
        adding = row(
            self._button("Add the open scenario", self._add_open_scenario, "plus"),
            self._button("Add a file…", self._add_file, "plus"),
            spacing=6,
        )
        self.problems = label(role="error", wrap=True)
        board = QWidget()
        board_layout = QVBoxLayout(board)
        board_layout.setContentsMargins(0, 0, 0, 0)
        board_layout.addWidget(self._hint)
        board_layout.addWidget(self._area, 1)
        board_layout.addWidget(self.problems)

        self.about = Group(describe(Preface), form_context(self._document))
        self.about.edited.connect(self._take_preface)
        self.tabs = QTabWidget()
        self.tabs.setFixedWidth(_PANEL_WIDTH)
        self._about_page = column(self.about, None, margin=6)
        self._chapter_page = self._make_chapter_page()
        self.tabs.addTab(self._about_page, "Campaign")
        self.tabs.addTab(self._chapter_page, "Scenario")

        buttons = row(
            adding,
            None,
            self._button("Open…", self._open),
            self._button("Save", lambda: self._work.save(self)),
            self._button("Save as…", lambda: self._work.save_as(self)),
            button("Close", self.reject),
            self._button("Play…", self._play, primary=True),
        )
        layout = QVBoxLayout(self)
        layout.addWidget(row(board, self.tabs, spacing=12), 1)
        layout.addWidget(buttons)

    def _make_chapter_page(self) -> QWidget:
        self.chapters = named(choice_box("chapters"), "Scenario")
        self.chapters.activated.connect(self._take_choice)
        self.form = ChapterForm()
        self.form.edited.connect(self._set_chapter)
        self._edit_button = self._button("Edit it", self._edit_scenario, "pencil-outline")
        self._start_button = self._button("Start with it", self._start_with_it)
        return column(
            self.chapters,
            row(self._edit_button, self._start_button, self._button("Remove", self._remove)),
            row(
                self._button("Save it as a file…", self._save_scenario),
                self._button("Replace from a file…", self._replace_scenario),
            ),
            self.form,
            margin=6,
        )

    def _button(self, text: str, action: Callable[[], None], icon_name: str = "", primary: bool = False) -> QPushButton:
        """A button for an action that may be cancelled or refused."""

        def attempt() -> None:
            with reporting_errors(self):
                action()

        return button(text, attempt, icon_name, primary)

    @property
    def _chapter_id(self) -> str:
        """The id of the selected chapter. Its controls can be used only while there is one."""
        assert self._selected is not None
        return self._selected

    @property
    def _chapter(self) -> Chapter:
        return self.campaign.chapters[self._chapter_id]

    def _show_afresh(self) -> None:
        """Show a campaign that has just been opened."""
        self.about.set_value(self.campaign.about.model_dump(mode="json"))
        self._show_campaign()
        self.tabs.setCurrentWidget(self._chapter_page if self._selected else self._about_page)

    def _show_campaign(self) -> None:
        campaign = self.campaign
        if self._selected not in campaign.chapters:
            self._selected = next(iter(campaign.chapters), None)
        self._previews.want(chapter.scenario for chapter in campaign.chapters.values())
        self._hint.setText(_HOW_TO_LINK if campaign.chapters else _HOW_TO_BEGIN)
        self.tabs.setTabEnabled(self.tabs.indexOf(self._chapter_page), bool(campaign.chapters))
        self.chapters.clear()
        for id in campaign.chapters:
            self.chapters.addItem(numbered_title(campaign, id), id)
        self._show_cards()
        self._show_selection()

    def _show_cards(self) -> None:
        """Draw the diagram, and say under it what is wrong."""
        campaign = self.campaign
        cards = {
            id: card_of(campaign, id, self._previews.of(chapter.scenario)) for id, chapter in campaign.chapters.items()
        }
        self.diagram.show_campaign(campaign, cards)
        problems = [error for card in cards.values() for error in card.errors]
        problems += [warning for card in cards.values() for warning in card.warnings]
        lines = problems[:_MOST_PROBLEMS_SHOWN]
        if len(problems) > len(lines):
            lines[-1] += f" (And {len(problems) - len(lines)} more, marked on their cards.)"
        self.problems.setText("\n".join(lines))
        self.problems.setVisible(bool(lines))

    def _show_selection(self) -> None:
        self.diagram.select(self._selected)
        if self._selected:
            place = self.chapters.findData(self._selected)
            self.chapters.setCurrentIndex(place)
            self._start_button.setEnabled(place > 0)
            self.form.show_chapter(self.campaign, self._selected)

    def _select(self, id: str) -> None:
        self._selected = id
        self._show_selection()
        self.tabs.setCurrentWidget(self._chapter_page)

    def _select_and_reveal(self, id: str) -> None:
        self._select(id)
        self._area.reveal(self.diagram.places.cards[id])

    def _take_choice(self, index: int) -> None:
        self._select_and_reveal(self.chapters.itemData(index))

    def _change(self, campaign: Campaign) -> None:
        self._work.change(campaign)
        self._show_campaign()

    def _take_preface(self) -> None:
        self._work.change(replace(self.campaign, about=self.campaign.about.but(**self.about.value)))

    def _set_chapter(self, chapter: Chapter) -> None:
        """Put a chapter in the place of the selected one."""
        self._change(self.campaign.with_chapter(self._chapter_id, chapter))

    def _link(self, id: str, result: Result, next_id: str | None) -> None:
        self._change(self.campaign.with_chapter(id, self.campaign.chapters[id].with_link(result, next_id)))

    def _add(self, scenario: Scenario) -> None:
        """Add a scenario. It follows the last one, whatever the result, unless that already leads somewhere."""
        campaign = self.campaign
        id = next(fresh_ids(campaign.chapters, "c"))
        if campaign.chapters:
            last_id, last = list(campaign.chapters.items())[-1]
            if not last.following:
                campaign = campaign.with_chapter(last_id, last.followed_by(id, scenario))
        self._change(campaign.with_chapter(id, Chapter(scenario)))
        self._select_and_reveal(id)

    def _add_open_scenario(self) -> None:
        self._add(self._document.scenario.copy())

    def _ask_for_scenario(self) -> Scenario:
        path = file_to_open(self, "Choose a scenario", "Scenarios (*.scenario.json)")
        return wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Scenario, path))

    def _add_file(self) -> None:
        self._add(self._ask_for_scenario())

    def _start_with_it(self) -> None:
        self._change(self.campaign.starting_with(self._chapter_id))

    def _remove(self) -> None:
        ask(self, "Remove it?", f"Remove “{self._chapter.scenario.about.title}”? {_ONLY_COPY}", "Remove it")
        self._change(self.campaign.without(self._chapter_id))

    def _replace_scenario(self) -> None:
        scenario = self._ask_for_scenario()
        ask(self, "Replace it?", f"Replace “{self._chapter.scenario.about.title}”? {_ONLY_COPY}", "Replace it")
        self._set_chapter(self._chapter.with_scenario(scenario))

    def _save_scenario(self) -> None:
        self._file_actions.save_copy(self, self._chapter.scenario)

    def _edit_scenario(self) -> None:
        self._work.open_chapter(self._chapter_id)
        self.reject()

    def _open(self) -> None:
        self._work.open_another(self)
        self._selected = None
        self._show_afresh()

    def _offer_to_save(self) -> None:
        """Ask about unsaved changes, unless the campaign stays open because one of its scenarios is in the studio."""
        self._work.take_edits()
        if self._work.chapter_in_studio is None:
            self._work.offer_to_save(self)

    def _play(self) -> None:
        campaign = self.campaign.with_scenarios(Scenario.copy)
        if problems := wait_for(self, "Checking…", lambda _: list(campaign_problems(campaign, ruleset_named))):
            raise BadInput("\n".join(problems))
        self._offer_to_save()
        self.accept()

    def reject(self) -> None:
        with reporting_errors(self):
            self._offer_to_save()
            super().reject()
