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
from studio.document.journal import Journal, LostWork
from studio.widgets.dialogs import ask, file_to_open, reporting, wait_for
from studio.widgets.forms.nested import Group
from studio.widgets.parts import WidgetHolder, button, column, configured, label, named, row
from studio.workspaces.shared.records import form_context

_CAMPAIGNS = "Campaigns (*.campaign.json)"
_ID = Qt.ItemDataRole.UserRole
_CARRYING = (
    "Ticked formations go on to the next scenario, with their losses. Each takes the place of a formation of the same "
    "name there or, if there is none, joins its side."
)


def _outcomes(scenario: Scenario) -> dict[Result, str]:
    return dict(
        zip(RESULTS, [*(f"Won by {side.title[:24]}" for side in scenario.sides.values()), "Drawn"], strict=False)
    )


class CampaignEditor(QDialog):
    """It is accepted if the campaign is to be played."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        file_actions: FileActions,
        campaign: Campaign,
        path: Path | None,
        recovered: LostWork | None,
    ) -> None:
        super().__init__(parent)
        self._document = document
        self._file_actions = file_actions
        self._campaign = campaign
        self._claim = FileLock()
        self._saved = None if recovered else campaign
        self._claim.take(path, recovered.seen if recovered else fingerprint(path) if path else "")
        self._journal = Journal(self, self._claim, lambda: self.campaign if self.campaign != self._saved else None)
        self.finished.connect(self._let_go)
        if recovered:
            self._journal.adopt(recovered)
        self.setWindowTitle("Campaign editor")
        self.about = Group(describe(Preface), form_context(document))
        self.chapters = named(QListWidget(), "Scenarios")
        self._chapter = WidgetHolder()
        self.chapters.setSpacing(3)
        self.chapters.currentRowChanged.connect(self._show_chapter)
        self.about.edited.connect(
            lambda: setattr(self, "campaign", replace(self.campaign, about=Preface(**self.about.value)))
        )
        self.problems = label(role="error", wrap=True)
        actions = {
            "Add the open scenario": self._add_open,
            "Add a file…": self._add_file,
            "Open…": self._open,
            "Save": self._save,
            "Save as…": self._save_as,
            "Play…": self._play,
        }
        made = {
            text: button(text, partial(self._attempt, act), primary=text == "Play…") for text, act in actions.items()
        }
        shelf = column(self.about, label("Scenarios", "section"), self.chapters, row(*list(made.values())[:2]))
        self.about.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        shelf.setFixedWidth(440)
        layout = QVBoxLayout(self)
        layout.addWidget(row(shelf, self._chapter, spacing=20), 1)
        layout.addWidget(self.problems)
        layout.addWidget(row(*list(made.values())[2:5], None, button("Close", self.reject), made["Play…"]))
        self.resize(960, 680)
        self._change(campaign)

    @property
    def campaign(self) -> Campaign:
        return self._campaign

    @campaign.setter
    def campaign(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._journal.touch()

    def _let_go(self) -> None:
        self._journal.close()
        self._claim.take(None)

    def _attempt(self, action: Callable[[], None]) -> None:
        with reporting(self):
            action()

    @property
    def _current(self) -> str:
        return list(self.campaign.chapters)[self.chapters.currentRow()]

    def _change(self, campaign: Campaign, chosen: str = "") -> None:
        """Show another campaign, or this one with other chapters."""
        self.campaign = campaign
        self.about.set_value(campaign.about.model_dump(mode="json"))
        self.chapters.clear()
        self.chapters.addItems([""] * len(campaign.chapters))
        self._summarise()
        self.chapters.setCurrentRow(list(campaign.chapters).index(chosen) if chosen else 0)
        self._show_chapter()

    def _title(self, id: str) -> str:
        return f"{list(self.campaign.chapters).index(id) + 1}. {self.campaign.chapters[id].scenario.about.title}"

    def _summarise(self) -> None:
        campaign = self.campaign
        reached = self.campaign.reachable()
        for line, (id, chapter) in enumerate(campaign.chapters.items()):
            targets = {result: self._title(to) for result, to in chapter.following.items() if to in campaign.chapters}
            outcomes = _outcomes(chapter.scenario).items()
            leads = (f"\n      {words}  →  {targets.get(result, 'the end')}" for result, words in outcomes)
            self.chapters.item(line).setText(self._title(id) + "".join(leads))
        unreached = [f"No result leads to {self._title(id)}." for id in campaign.chapters if id not in reached]
        self.problems.setText(
            "\n".join([*campaign_problems(campaign, ruleset_named), *unreached][:4]) if campaign.chapters else ""
        )

    def _amend(self, **changes: object) -> None:
        id = self._current
        self.campaign = self.campaign.with_chapter(id, replace(self.campaign.chapters[id], **changes))  # type: ignore[arg-type]
        self._summarise()

    def _show_chapter(self) -> None:
        if not 0 <= self.chapters.currentRow() < len(self.campaign.chapters):
            advice = (
                "Add two or more scenarios, then say where each result leads. The campaign keeps its own copy of each."
            )
            self._chapter.hold(column(label(advice, "muted", wrap=True), None))
            return
        id = self._current
        targets = ["", *self.campaign.chapters]
        links = QWidget()
        chapter = self.campaign.chapters[id]
        form = QFormLayout(links)
        form.setContentsMargins(0, 0, 0, 0)
        for result, words in _outcomes(chapter.scenario).items():
            box = configured(named(QComboBox(), words), objectName=result)
            box.addItems(["The campaign ends", *map(self._title, targets[1:])])
            box.setCurrentIndex(targets.index(to) if (to := chapter.following.get(result, "")) in targets else 0)
            box.activated.connect(lambda index, result=result: self._link(result, targets[index]))
            form.addRow(label(words, "muted"), box)
        tools = row(
            button("Start with it", lambda: self._change(self.campaign.starting_with(id), id)),
            button("Replace from a file…", partial(self._attempt, self._replace)),
            button("Remove", lambda: self._change(self.campaign.without(id))),
        )
        self._chapter.hold(
            column(
                label(chapter.scenario.about.title, "title", wrap=True),
                tools,
                links,
                label(_CARRYING, "muted", wrap=True),
                self._formations(chapter),
                spacing=10,
            )
        )

    def _link(self, result: Result, to: str) -> None:
        following = self.campaign.chapters[self._current].following | {result: to}
        self._amend(following={key: target for key, target in following.items() if target})

    def _formations(self, chapter: Chapter) -> QTreeWidget:
        tree = configured(named(QTreeWidget(), "Formations that go on"), headerHidden=True)
        scenario = chapter.scenario
        for side in scenario.sides.values():
            items = {"": QTreeWidgetItem(tree, [side.title])}
            for formation in sorted(
                scenario.formations_of_side(side.id), key=lambda one: len(scenario.chain_of_command(one.id))
            ):
                items[formation.id] = item = QTreeWidgetItem(
                    items.get(formation.parent or "", items[""]), [formation.title]
                )
                item.setData(0, _ID, formation.id)
                item.setCheckState(
                    0, Qt.CheckState.Checked if formation.id in chapter.carried else Qt.CheckState.Unchecked
                )
        tree.expandAll()
        tree.itemChanged.connect(self._tick)
        return tree

    def _tick(self, item: QTreeWidgetItem) -> None:
        id = item.data(0, _ID)
        ticked = item.checkState(0) == Qt.CheckState.Checked
        self._amend(
            carried=(*(one for one in self.campaign.chapters[self._current].carried if one != id), *[id] * ticked)
        )

    def _add(self, scenario: Scenario) -> None:
        """A new scenario follows the last one, whatever its result, unless that already leads somewhere."""
        campaign = self.campaign
        id = next(fresh_ids(self.campaign.chapters, "c"))
        for last, chapter in list(campaign.chapters.items())[-1:]:
            campaign = campaign.with_chapter(
                last, replace(chapter, following=chapter.following or dict.fromkeys(RESULTS, id))
            )
        self._change(campaign.with_chapter(id, Chapter(scenario)), id)

    def _add_open(self) -> None:
        self._add(self._document.scenario.copy())

    def _from_file(self) -> Scenario:
        path = file_to_open(self, "Choose a scenario", "Scenarios (*.scenario.json)")
        return wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Scenario, path))

    def _add_file(self) -> None:
        self._add(self._from_file())

    def _replace(self) -> None:
        self._amend(scenario=self._from_file())
        self._show_chapter()

    def _keep_work(self) -> None:
        self.setFocus()
        question = f"“{self.campaign.about.title}” has changes that are not saved."
        if self.campaign != self._saved and ask(self, "Save your work?", question, "Save", "Discard them") == "Save":
            self._save()

    def _open(self) -> None:
        self._keep_work()
        path = file_to_open(self, "Open a campaign", _CAMPAIGNS)
        seen = fingerprint(path)
        self._saved = wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Campaign, path))
        self._claim.take(None if is_read_only(path) else path, seen)
        self._change(self._saved)

    def _save(self) -> None:
        self._save_to(self._claim.path)

    def _save_as(self) -> None:
        self._save_to(None)

    def _save_to(self, path: Path | None) -> None:
        self.setFocus()
        self._file_actions.save_claimed(self, self.campaign, self._claim, path)
        self._saved = self.campaign
        self._journal.touch()

    def _play(self) -> None:
        self._keep_work()
        self.accept()

    def reject(self) -> None:
        with reporting(self):
            self._keep_work()
            super().reject()
