"""Linking scenarios into a campaign: where each result leads, and which formations go on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QListWidget,
    QPushButton,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.formats import files
from engine.model.fields import describe
from engine.model.records import fresh_ids
from engine.model.scenario import Scenario
from engine.play.campaign.model import RESULTS, Campaign, Chapter, Preface, Result
from engine.play.campaign.progression import campaign_problems
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.document.file_actions import FileActions, is_read_only
from studio.document.file_lock import FileLock, fingerprint
from studio.document.journal import Journal
from studio.document.openers import CampaignFile
from studio.widgets.dialogs import ask, file_to_open, reporting, wait_for
from studio.widgets.forms.nested import Group
from studio.widgets.parts import WidgetHolder, button, column, configured, label, named, row
from studio.workspaces.shared.records import form_context

_CAMPAIGN_FILES = "Campaigns (*.campaign.json)"
_FORMATION_ID = Qt.ItemDataRole.UserRole
_MOST_PROBLEMS_SHOWN = 4
_LONGEST_SIDE_NAME = 24
_HOW_TO_BEGIN = "Add two or more scenarios, then say where each result leads. The campaign keeps its own copy of each."
_ABOUT_CARRYING = (
    "Ticked formations go on to the next scenario, with their losses. Each takes the place of a formation of the same "
    "name there or, if there is none, joins its side."
)


def _result_titles(scenario: Scenario) -> dict[Result, str]:
    wins = [f"Won by {side.title[:_LONGEST_SIDE_NAME]}" for side in scenario.sides.values()]
    return dict(zip(RESULTS, [*wins, "Drawn"], strict=False))


class CampaignEditor(QDialog):
    """Edits one campaign, with a file and a journal of its own. It is accepted if the campaign is to be played."""

    def __init__(self, parent: QWidget, document: Document, file_actions: FileActions, file: CampaignFile) -> None:
        super().__init__(parent)
        self._document = document
        self._file_actions = file_actions
        self.campaign = file.campaign
        self._saved = None if file.recovered else file.campaign
        """The campaign as it was last opened or saved."""
        self._file_lock = FileLock()
        self._journal = Journal(self, self._file_lock, self._unsaved_work)
        if file.recovered:
            self._file_lock.take(file.path, file.recovered.fingerprint)
            self._journal.adopt(file.recovered)
        elif file.path:
            self._file_lock.take(file.path, fingerprint(file.path))
        self.finished.connect(self._release_files)
        self._lay_out()
        self._show_campaign(file.campaign)

    def _lay_out(self) -> None:
        self.setWindowTitle("Campaign editor")
        self.about = Group(describe(Preface), form_context(self._document))
        self.about.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.about.edited.connect(self._take_preface)
        self.chapters = named(QListWidget(), "Scenarios")
        self.chapters.setSpacing(3)
        self.chapters.currentRowChanged.connect(self._show_chapter)
        self._chapter_page = WidgetHolder()
        self.problems = label(role="error", wrap=True)
        adding = row(
            self._button("Add the open scenario", self._add_open_scenario), self._button("Add a file…", self._add_file)
        )
        contents = column(self.about, label("Scenarios", "section"), self.chapters, adding)
        contents.setFixedWidth(440)
        buttons = row(
            self._button("Open…", self._open),
            self._button("Save", self._save),
            self._button("Save as…", self._save_as),
            None,
            button("Close", self.reject),
            self._button("Play…", self._play, primary=True),
        )
        layout = QVBoxLayout(self)
        layout.addWidget(row(contents, self._chapter_page, spacing=20), 1)
        layout.addWidget(self.problems)
        layout.addWidget(buttons)
        self.resize(960, 680)

    def _button(self, text: str, action: Callable[[], None], primary: bool = False) -> QPushButton:
        """A button for an action that may be cancelled or refused."""

        def attempt() -> None:
            with reporting(self):
                action()

        return button(text, attempt, primary=primary)

    def _unsaved_work(self) -> Campaign | None:
        return self.campaign if self.campaign != self._saved else None

    def _release_files(self) -> None:
        self._journal.close()
        self._file_lock.release()

    def _set_campaign(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._journal.write_soon()

    def _take_preface(self) -> None:
        self._set_campaign(replace(self.campaign, about=Preface(**self.about.value)))

    @property
    def _chapter_id(self) -> str:
        """The id of the selected chapter."""
        return list(self.campaign.chapters)[self.chapters.currentRow()]

    @property
    def _chapter(self) -> Chapter:
        return self.campaign.chapters[self._chapter_id]

    def _set_chapter(self, chapter: Chapter) -> None:
        """Put a chapter in the place of the selected one."""
        self._set_campaign(self.campaign.with_chapter(self._chapter_id, chapter))
        self._summarise()

    def _show_campaign(self, campaign: Campaign, selected: str = "") -> None:
        """Show another campaign, or this one with other chapters."""
        self._set_campaign(campaign)
        self.about.set_value(campaign.about.model_dump(mode="json"))
        self.chapters.clear()
        self.chapters.addItems([""] * len(campaign.chapters))
        self._summarise()
        self.chapters.setCurrentRow(list(campaign.chapters).index(selected) if selected else 0)
        self._show_chapter()

    def _numbered_title(self, id: str) -> str:
        number = list(self.campaign.chapters).index(id) + 1
        return f"{number}. {self.campaign.chapters[id].scenario.about.title}"

    def _summarise(self) -> None:
        """Say in the list where each chapter leads, and under it what is wrong."""
        campaign = self.campaign
        for place, (id, chapter) in enumerate(campaign.chapters.items()):
            lines = [self._numbered_title(id)]
            for result, title in _result_titles(chapter.scenario).items():
                following = chapter.following.get(result, "")
                destination = self._numbered_title(following) if following in campaign.chapters else "the end"
                lines.append(f"      {title}  →  {destination}")
            self.chapters.item(place).setText("\n".join(lines))
        self.problems.setText("\n".join(self._find_problems()[:_MOST_PROBLEMS_SHOWN]))

    def _find_problems(self) -> list[str]:
        campaign = self.campaign
        if not campaign.chapters:
            return []
        reachable = campaign.reachable()
        unreachable = [id for id in campaign.chapters if id not in reachable]
        problems = list(campaign_problems(campaign, ruleset_named))
        return problems + [f"No result leads to {self._numbered_title(id)}." for id in unreachable]

    def _show_chapter(self) -> None:
        if not 0 <= self.chapters.currentRow() < len(self.campaign.chapters):
            self._chapter_page.hold(column(label(_HOW_TO_BEGIN, "muted", wrap=True), None))
            return
        id = self._chapter_id
        chapter = self._chapter
        tools = row(
            button("Start with it", lambda: self._show_campaign(self.campaign.starting_with(id), id)),
            self._button("Replace from a file…", self._replace_scenario),
            button("Remove", lambda: self._show_campaign(self.campaign.without(id))),
        )
        page = column(
            label(chapter.scenario.about.title, "title", wrap=True),
            tools,
            self._links_form(chapter),
            label(_ABOUT_CARRYING, "muted", wrap=True),
            self._formation_tree(chapter),
            spacing=10,
        )
        self._chapter_page.hold(page)

    def _links_form(self, chapter: Chapter) -> QWidget:
        """A choice, for each result, of the chapter that it leads to."""
        links = QWidget()
        form = QFormLayout(links)
        form.setContentsMargins(0, 0, 0, 0)
        for result, title in _result_titles(chapter.scenario).items():
            box = configured(named(QComboBox(), title), objectName=result)
            box.addItem("The campaign ends", "")
            for id in self.campaign.chapters:
                box.addItem(self._numbered_title(id), id)
            box.setCurrentIndex(max(box.findData(chapter.following.get(result, "")), 0))
            box.activated.connect(partial(self._link, result, box))
            form.addRow(label(title, "muted"), box)
        return links

    def _link(self, result: Result, box: QComboBox, index: int) -> None:
        following = dict(self._chapter.following)
        if destination := box.itemData(index):
            following[result] = destination
        else:
            following.pop(result, None)
        self._set_chapter(replace(self._chapter, following=following))

    def _formation_tree(self, chapter: Chapter) -> QTreeWidget:
        """Each side's formations, with those that go on ticked."""
        tree = configured(named(QTreeWidget(), "Formations that go on"), headerHidden=True)
        scenario = chapter.scenario
        for side in scenario.sides.values():
            side_item = QTreeWidgetItem(tree, [side.title])
            items: dict[str | None, QTreeWidgetItem] = {}
            formations = scenario.formations_of_side(side.id)
            parents_first = sorted(formations, key=lambda formation: len(scenario.chain_of_command(formation.id)))
            for formation in parents_first:
                item = QTreeWidgetItem(items.get(formation.parent, side_item), [formation.title])
                item.setData(0, _FORMATION_ID, formation.id)
                is_carried = formation.id in chapter.carried
                item.setCheckState(0, Qt.CheckState.Checked if is_carried else Qt.CheckState.Unchecked)
                items[formation.id] = item
        tree.expandAll()
        tree.itemChanged.connect(self._take_tick)
        return tree

    def _take_tick(self, item: QTreeWidgetItem) -> None:
        formation = item.data(0, _FORMATION_ID)
        carried = [other for other in self._chapter.carried if other != formation]
        if item.checkState(0) == Qt.CheckState.Checked:
            carried.append(formation)
        self._set_chapter(replace(self._chapter, carried=tuple(carried)))

    def _add(self, scenario: Scenario) -> None:
        """Add a scenario. It follows the last one, whatever the result, unless that already leads somewhere."""
        campaign = self.campaign
        id = next(fresh_ids(campaign.chapters, "c"))
        if campaign.chapters:
            last_id, last = list(campaign.chapters.items())[-1]
            if not last.following:
                campaign = campaign.with_chapter(last_id, replace(last, following=dict.fromkeys(RESULTS, id)))
        self._show_campaign(campaign.with_chapter(id, Chapter(scenario)), id)

    def _add_open_scenario(self) -> None:
        self._add(self._document.scenario.copy())

    def _ask_for_scenario(self) -> Scenario:
        path = file_to_open(self, "Choose a scenario", "Scenarios (*.scenario.json)")
        return wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Scenario, path))

    def _add_file(self) -> None:
        self._add(self._ask_for_scenario())

    def _replace_scenario(self) -> None:
        scenario = self._ask_for_scenario()
        self._set_chapter(replace(self._chapter, scenario=scenario))
        self._show_chapter()

    def _take_typing(self) -> None:
        """Take in whatever is half typed. A field reports its text as it loses the focus."""
        self.setFocus()

    def _keep_work(self) -> None:
        """Offer to save any changes. Raises `Cancelled`."""
        self._take_typing()
        if self.campaign == self._saved:
            return
        question = f"“{self.campaign.about.title}” has changes that are not saved."
        if ask(self, "Save your work?", question, "Save", "Discard them") == "Save":
            self._save()

    def _open(self) -> None:
        self._keep_work()
        path = file_to_open(self, "Open a campaign", _CAMPAIGN_FILES)
        fingerprint_as_read = fingerprint(path)
        self._saved = wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Campaign, path))
        self._file_lock.take(None if is_read_only(path) else path, fingerprint_as_read)
        self._show_campaign(self._saved)

    def _save(self) -> None:
        self._save_to(self._file_lock.path)

    def _save_as(self) -> None:
        self._save_to(None)

    def _save_to(self, path: Path | None) -> None:
        self._take_typing()
        self._file_actions.save_locked(self, self.campaign, self._file_lock, path)
        self._saved = self.campaign
        self._journal.write_soon()

    def _play(self) -> None:
        self._keep_work()
        self.accept()

    def reject(self) -> None:
        with reporting(self):
            self._keep_work()
            super().reject()
