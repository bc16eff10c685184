"""The Balance workspace. Its games are played on a copy of the scenario, so editing can go on."""

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

from engine.balance.batch import play_batch
from engine.balance.matchup import Matchup
from engine.balance.study import Progress, Study, compare, cross_check, other_level
from engine.balance.summary import Summary
from engine.balance.tally import Tally
from engine.balance.tuning import Tuning, tune
from engine.balance.verdicts import remember
from engine.balance.worker_pools import WorkerPool
from engine.disk.reading import errors_from
from engine.edit.edits import EVERYTHING, Change
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.problems import Problem
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.rules.registry import ruleset_named
from studio.document.document import MAP_PARTS, Document
from studio.document.file_actions import FileActions
from studio.publish import balance_figures
from studio.publish.balance_figures import Row
from studio.widgets.background import Cancelled
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import file_to_open, file_to_save, reporting, wait_for
from studio.widgets.parts import column, label, scrolling
from studio.workspaces.balance.controls import Controls
from studio.workspaces.balance.heat_page import HeatPage
from studio.workspaces.balance.lab import Lab
from studio.workspaces.balance.pages import Figure, Findings, Listing, Results
from studio.workspaces.balance.tuning import Offer, ask_for_aim
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.workspace import BOTTOM, LEFT

_REFRESH = 0.7
"""The seconds between live results."""
_MOST_LISTED = 1000
_STALE = "You have edited the scenario since these games. Play the batch again to see what difference that makes."


class BalanceWorkspace(MapView):
    id = "balance"
    title = "Balance"
    icon_name = "scale-balance"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.hint = "Click a finding to go to its place  ·  double-click a game to watch it"
        self.lab = Lab()
        self.controls = Controls(commands.run)
        self.study: Study | None = None
        self.tuning: Tuning | None = None
        self._last_whole: Study | None = None
        self._states: dict[str, int] = {}
        """The state of the history for which there is a `study` or a `tuning`, or in which that was `applied`."""
        self._interrupted: tuple[object, ...] = ()
        self._declare()
        self._lay_out()
        self.lab.progressed.connect(self.controls.show_progress)
        self.lab.ended.connect(self._end)
        document.changed.connect(self._notice_opening)
        document.stepped.connect(self._show_state)
        self.watch(None, self._show)
        self.watch(MAP_PARTS, self._show)

    def _declare(self) -> None:
        def idle() -> bool:
            return not self.lab.is_busy

        def studied() -> bool:
            return bool(self.study and self.study.main.games and idle())

        self.commands.add(
            Command(
                "play_batch",
                "Play a batch of test games",
                self._play,
                "F6",
                "scale-balance",
                "Scenario/2",
                enabled=idle,
            ),
            Command("cancel_batch", "Cancel the batch", self.lab.cancel, "Shift+F6", enabled=lambda: not idle()),
            Command("tune", "Tune the balance…", self._tune, "", "tune-vertical", "Scenario/2", enabled=idle),
            Command("compare_revisions", "Compare the batch with a file…", self._compare, enabled=studied),
            Command(
                "save_report",
                "Save the balance report…",
                self._save,
                "",
                "file-chart-outline",
                "File/4",
                enabled=studied,
            ),
        )

    def _lay_out(self) -> None:
        self.results, self.heat, self.holders, self.offer = (
            Results(),
            HeatPage(self.document),
            Figure(),
            Offer(self._apply),
        )
        self.holders.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.listings = [Listing("Double-click one to go to it.", self._open) for _ in range(3)]
        self.games, self.findings = (
            Listing("Double-click one to watch it.", self._open),
            Findings(self.document.sought.emit),
        )
        self.tabs = QTabWidget()
        self._stale = label(_STALE, "banner", wrap=True)
        self.canvas = self.heat.canvas
        pages: dict[str, QWidget] = {
            "Results": scrolling(self.results),
            "Heat maps": self.heat,
            "Objectives": scrolling(column(self.holders, self.listings[0])),
            "Formations": self.listings[1],
            "Triggers": self.listings[2],
            "Games": self.games,
            "Tuning": scrolling(self.offer),
        }
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(lambda _: self._show())
        self.canvas.pointed.connect(lambda at: self.pointed.emit(self.heat.reading(at)))
        self.setCentralWidget(column(self._stale, self.tabs, spacing=0))
        self.add_view_buttons(self.toolbar)
        self.dock("Batch", scrolling(self.controls), LEFT, 290, 600)
        self.dock("Findings", self.findings, BOTTOM, 0, 140, caption=False)

    def _is_current(self, what: str) -> bool:
        return self._states.get(what) == self.document.history.state

    @property
    def _request(self) -> tuple[object, ...]:
        return self.document.history.state, self.controls.levels, self.controls.seed.value()

    def _show_state(self) -> None:
        self._stale.setVisible(self.study is not None and not self._is_current("study"))
        enabled = {id: command.enabled for id, command in self.commands.declared.items()}
        self.controls.show_state(self.lab.is_busy, self._interrupted == self._request, lambda id: bool(enabled[id]()))
        if self.tuning:
            self.offer.show_tuning(self.tuning, self._is_current("tuning"), self._is_current("applied"))
        self.commands.refresh()

    def _show(self) -> None:
        """Only the page in view is kept up to date."""
        summary = self.study.main if self.study and self.study.main.games else None
        page = self.tabs.currentIndex()
        self.controls.name_sides([side.title for side in self.document.scenario.sides.values()])
        self._show_state()
        for place in range(1, self.tabs.count()):
            self.tabs.setTabVisible(place, bool(self.tuning if place == self.tabs.count() - 1 else summary))
        self.findings.show_study(self.study)
        if page == 0:
            self.results.show_study(self.study)
        elif self.tabs.currentWidget() is self.heat:
            self.heat.show_summary(summary)
        elif summary and self.tabs.currentWidget() is self.games:
            self.games.show_table(balance_figures.games(summary, 0 if self.lab.is_busy else _MOST_LISTED))
        elif summary:
            self.holders.show_chart(balance_figures.holders(summary))
            for listing, table in zip(self.listings, balance_figures.tables(summary), strict=True):
                listing.show_table(table)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()
        self._show()

    def _take_study(self, study: Study) -> None:
        self.study = study
        if self.isVisible():
            self._show()

    def _matchup(self) -> Matchup:
        """Raises `BadInput` if the scenario cannot be played."""
        self.file_actions.settle()
        ruleset = self.document.ruleset
        scenario = self.document.scenario.copy()
        levels = self.controls.levels
        return wait_for(self, "Checking the scenario…", lambda _: Matchup(ruleset, scenario, levels))

    def _started(self, doing: str) -> None:
        self.controls.show_progress(doing, 0, 0)
        self.summoned.emit()
        self._show()

    def _play(self) -> None:
        """It is compared with the batch before, if only the scenario has changed."""
        matchup = self._matchup()
        plan = self.controls.plan
        checks = self.controls.check.isChecked()
        earlier = self._last_whole
        alike = earlier and (earlier.main.matchup.levels, earlier.plan.seed) == (matchup.levels, plan.seed)
        rival = earlier.main if earlier and alike and not self._is_current("whole") else None

        def work(pool: WorkerPool, progress: Progress, hand_over: Callable[[Study], None]) -> None:
            seen: list[Tally] = [Tally()]
            due = [time.monotonic()]

            def watch(tally: Tally) -> None:
                seen[0] = tally
                progress("Playing", tally, plan.most_needed)
                if tally.results and (started := time.monotonic()) > due[0]:
                    hand_over(Study(Summary(matchup, tally), plan))
                    due[0] = started + max(_REFRESH, 20 * (time.monotonic() - started))

            try:
                play_batch(matchup, plan, pool, watch)
            finally:
                hand_over(study := Study(Summary(matchup, seen[0]), plan, None, rival, "the revision before"))
            remember(study)
            if checks:
                hand_over(study := cross_check(study, other_level(matchup), pool, progress))
                remember(study)

        self.study, self._states["study"], self._interrupted = None, self.document.history.state, self._request
        self.lab.start(work, self._take_study, self.controls.workers.value())
        self._started("Playing")

    def _compare(self) -> None:
        study = self.study
        path = file_to_open(self, "Compare with", "Scenarios (*.scenario.json *.bak?);;All files (*)")
        assert study is not None
        other = wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Scenario, path))
        with errors_from(path):
            rival = wait_for(
                self, "Checking it…", lambda _: Matchup(ruleset_named(other.ruleset), other, study.main.matchup.levels)
            )
        self.lab.start(
            lambda pool, progress, hand_over: hand_over(compare(study, rival, path.name, pool, progress)),
            self._take_study,
            self.controls.workers.value(),
        )
        self.tabs.setCurrentIndex(0)
        self._started(f"Playing {path.name}")

    def _tune(self) -> None:
        matchup = self._matchup()
        aim = ask_for_aim(self, self.document)
        state = self.document.history.state
        plan = replace(self.controls.plan, games=aim.games, margin=0)

        def take(tuning: Tuning) -> None:
            self.tuning = tuning
            self._states["tuning"] = state
            self._show()
            self.tabs.setCurrentIndex(self.tabs.count() - 1)

        self.lab.start(
            lambda pool, progress, hand_over: hand_over(tune(matchup, aim.target, aim.levers, plan, pool, progress)),
            take,
            self.controls.workers.value(),
        )
        self._started("Tuning")

    def _apply(self) -> None:
        if self.tuning and self._is_current("tuning"):
            self.document.do("Tune the balance", self.tuning.edit)
            self._states["applied"] = self.document.history.state
            self._show_state()

    def _end(self, failure: BaseException | None) -> None:
        study = self.study
        if study and study.plan.is_met(Tally([*study.main.results, *study.main.failed])):
            self._last_whole = study
            self._states["whole"] = self._states["study"]
            self._interrupted = ()
        played = f" {counted(study.main.games, 'game')} played." if study and self._interrupted else ""
        self.controls.status.setText(f"Cancelled.{played}" if isinstance(failure, Cancelled) else "")
        self._show()
        if failure:
            with reporting(self):
                raise failure
        elif not self.isVisible():
            self.document.said.emit("The balance lab has finished.")

    def _open(self, row: Row) -> None:
        with reporting(self):
            if self.study is None or (seed := row.seed) is None:
                self.document.sought.emit(row.place)
            elif (matchup := self.study.main.matchup).scenario.board.grid != self.document.board.grid:
                raise BadInput("The map has changed its shape since that game. Play the batch again.")
            else:
                self.document.shown.emit(
                    wait_for(self, "Playing it again…", lambda _: matchup.replayed(seed)), matchup.seats
                )

    def _save(self) -> None:
        from studio.publish.balance_report import save_report

        study = self.study
        name = f"{self.file_actions.suggested_name()} balance"
        assert study is not None
        path = file_to_save(self, "Save the balance report", name, "Web pages (*.html)", ".html", ".htm")
        wait_for(self, "Writing the report…", lambda progress: save_report(study, path, progress))
        self.document.said.emit(f"Saved {path.name}. Open it in any browser.")

    def _notice_opening(self, change: Change) -> None:
        if EVERYTHING in change.parts:
            self.lab.abandon()
            self.study = self.tuning = self._last_whole = None
            self._states = {}
            self._interrupted = ()
            self.controls.status.clear()

    def takes(self, problem: Problem) -> bool:
        return problem.table == "balance"

    def shut(self) -> None:
        self.lab.abandon()
