"""The Balance workspace. Its games are played on a copy of the scenario, so editing can go on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from PySide6.QtGui import QShowEvent

from engine.balance.approaches import Fixture
from engine.balance.batch import Plan, Progress
from engine.balance.matchup import Matchup
from engine.balance.study import Study, compare
from engine.balance.summary import Summary
from engine.balance.tally import Tally
from engine.balance.tuning import Tuning, tune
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
from studio.publish.balance_figures import Row
from studio.widgets.background import Cancelled
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import file_to_open, file_to_save, reporting_errors, wait_for
from studio.widgets.parts import column, label, scrolling
from studio.workspaces.balance.batch import Batch
from studio.workspaces.balance.controls import Controls
from studio.workspaces.balance.findings import Findings
from studio.workspaces.balance.lab import Lab, Work
from studio.workspaces.balance.pages import Pages
from studio.workspaces.balance.tuning import ask_for_aim
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.workspace import BOTTOM, LEFT

T = TypeVar("T")

_STALE = "You have edited the scenario since these games. Play the batch again to see what difference that makes."


class _Request(NamedTuple):
    """What decides a batch's games. A cancelled batch is resumed if it is asked for again with these the same."""

    revision: int
    levels: list[str]
    seed: int


@dataclass
class _Revisions:
    """The state of the undo history that each result belongs to, or None if there is no such result."""

    study: int | None = None
    last_complete_study: int | None = None
    tuning: int | None = None
    applied_tuning: int | None = None


def _is_complete(study: Study) -> bool:
    return study.plan.is_met(Tally([*study.main.results, *study.main.failed]))


class BalanceWorkspace(MapView):
    """Where the computer plays the scenario many times, and the results are read, compared and tuned."""

    id = "balance"
    title = "Balance"
    icon_name = "scale-balance"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.hint = "Click a finding to go to its place  ·  double-click a game to watch it"
        self.study: Study | None = None
        self.tuning: Tuning | None = None
        self._last_complete_study: Study | None = None
        self._revisions = _Revisions()
        self._unfinished: _Request | None = None
        self.lab = Lab()
        self.controls = Controls(commands)
        self.tabs = Pages(document, self._open_row, self._apply_tuning)
        self.canvas = self.tabs.heat.canvas
        self.findings = Findings(document.problem_requested.emit)
        self._stale_banner = label(_STALE, "banner", wrap=True)
        self._declare_commands()
        self._lay_out()
        self._connect()

    def _declare_commands(self) -> None:
        def is_idle() -> bool:
            return not self.lab.is_busy

        def has_results() -> bool:
            return bool(self.study and self.study.main.games and is_idle())

        self.commands.add(
            Command(
                "play_batch",
                "Play a batch of test games",
                self._play,
                "F6",
                icon="scale-balance",
                menu="Scenario/2",
                enabled=is_idle,
            ),
            Command("cancel_batch", "Cancel the batch", self.lab.cancel, "Shift+F6", enabled=lambda: self.lab.is_busy),
            Command("tune", "Tune the balance…", self._tune, icon="tune-vertical", menu="Scenario/2", enabled=is_idle),
            Command("compare_revisions", "Compare the batch with a file…", self._compare, enabled=has_results),
            Command(
                "save_report",
                "Save the balance report…",
                self._save_report,
                icon="file-chart-outline",
                menu="File/4",
                enabled=has_results,
            ),
        )

    def _lay_out(self) -> None:
        self.setCentralWidget(column(self._stale_banner, self.tabs, spacing=0))
        self.add_view_buttons(self.toolbar)
        self.dock("Batch", scrolling(self.controls), LEFT, width=290, height=600)
        self.dock("Findings", self.findings, BOTTOM, width=0, height=140, caption=False)

    def _connect(self) -> None:
        self.tabs.currentChanged.connect(lambda _: self._refresh())
        self.canvas.pointed.connect(lambda at: self.pointed.emit(self.tabs.heat.reading(at)))
        self.lab.progressed.connect(self.controls.show_progress)
        self.lab.ended.connect(self._job_ended)
        self.document.changed.connect(self._notice_opening)
        self.document.history_changed.connect(self._refresh_controls)
        self.watch(None, self._refresh)
        self.watch(MAP_PARTS, self._refresh)

    @property
    def _revision(self) -> int:
        return self.document.history.state

    @property
    def _request(self) -> _Request:
        return _Request(self._revision, self.controls.levels, self.controls.seed.value())

    def _refresh_controls(self) -> None:
        """Refresh all that depends on whether the lab is busy, and whether the scenario has been edited."""
        revisions = self._revisions
        self._stale_banner.setVisible(self.study is not None and revisions.study != self._revision)
        self.controls.show_state(self.lab.is_busy, would_resume=self._unfinished == self._request)
        if self.tuning:
            is_current = revisions.tuning == self._revision
            is_applied = revisions.applied_tuning == self._revision
            self.tabs.offer.show_tuning(self.tuning, is_current, is_applied)
        self.commands.refresh()

    def _refresh(self) -> None:
        self.controls.name_sides([side.title for side in self.document.scenario.sides.values()])
        self._refresh_controls()
        self.findings.show_study(self.study)
        self.tabs.show_study(self.study, has_tuning=self.tuning is not None, is_playing=self.lab.is_busy)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _take_study(self, study: Study) -> None:
        self.study = study
        if self.isVisible():
            self._refresh()

    def _matchup(self) -> Matchup:
        """A copy of the scenario, with its players. Raises `BadInput` if it cannot be played."""
        self.file_actions.settle()
        ruleset = self.document.ruleset
        scenario = self.document.scenario.copy()
        levels = self.controls.levels
        return wait_for(self, "Checking the scenario…", lambda _: Matchup(ruleset, scenario, levels))

    def _start_job(self, doing: str, work: Work[T], take: Callable[[T], None]) -> None:
        self.lab.start(work, take, self.controls.workers.value())
        self.controls.show_progress(doing, 0, 0)
        self.show_requested.emit()
        self._refresh()

    def _earlier_revision(self, matchup: Matchup, plan: Plan) -> Summary | None:
        """The last complete batch, if it differs from a new one only in that the scenario has been edited."""
        earlier = self._last_complete_study
        if earlier is None or self._revisions.last_complete_study == self._revision:
            return None
        is_comparable = earlier.main.matchup.levels == matchup.levels and earlier.plan.seed == plan.seed
        return earlier.main if is_comparable else None

    def _play(self) -> None:
        matchup = self._matchup()
        plan = self.controls.plan
        batch = Batch(matchup, plan, self._earlier_revision(matchup, plan), self.controls.check.isChecked())
        self.study = None
        self._revisions.study = self._revision
        self._unfinished = self._request
        self._start_job("Playing", batch.play, self._take_study)

    def _compare(self) -> None:
        """Play the study's seeds again with a scenario from a file."""
        study = self.study
        assert study is not None
        path = file_to_open(self, "Compare with", "Scenarios (*.scenario.json *.bak?);;All files (*)")
        other = wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Scenario, path))
        levels = study.main.matchup.levels
        with errors_from(path):
            rival = wait_for(self, "Checking it…", lambda _: Matchup(ruleset_named(other.ruleset), other, levels))

        def work(pool: WorkerPool, progress: Progress, hand_over: Callable[[Study], None]) -> None:
            hand_over(compare(study, rival, path.name, pool, progress))

        self.tabs.turn_to_results()
        self._start_job(f"Playing {path.name}", work, self._take_study)

    def _tune(self) -> None:
        matchup = self._matchup()
        aim = ask_for_aim(self, self.document)
        revision = self._revision
        plan = replace(self.controls.plan, games=aim.games, margin=0)

        def work(pool: WorkerPool, progress: Progress, hand_over: Callable[[Tuning], None]) -> None:
            hand_over(tune(matchup, aim.target, aim.levers, plan, pool, progress))

        def take(tuning: Tuning) -> None:
            self.tuning = tuning
            self._revisions.tuning = revision
            self._refresh()
            self.tabs.turn_to_tuning()

        self._start_job("Tuning", work, take)

    def _apply_tuning(self) -> None:
        if self.tuning and self._revisions.tuning == self._revision:
            self.document.do("Tune the balance", self.tuning.nearest.edit)
            self._revisions.applied_tuning = self._revision
            self._refresh_controls()

    def _job_ended(self, failure: BaseException | None) -> None:
        study = self.study
        if study and _is_complete(study):
            self._last_complete_study = study
            self._revisions.last_complete_study = self._revisions.study
            self._unfinished = None
        status = ""
        if isinstance(failure, Cancelled):
            status = "Cancelled."
            if study and self._unfinished:
                status += f" {counted(study.main.games, 'game')} played."
        self.controls.status.setText(status)
        self._refresh()
        if failure:
            with reporting_errors(self):
                raise failure
        elif not self.isVisible():
            self.document.said.emit("The balance lab has finished.")

    def _open_row(self, row: Row) -> None:
        """Watch the game that a row stands for, or else go to its place."""
        with reporting_errors(self):
            if self.study is None or row.seed is None:
                self.document.problem_requested.emit(row.place)
            else:
                self._watch_game(self.study.main.matchup, row.seed)

    def _watch_game(self, matchup: Matchup, seed: int) -> None:
        if matchup.scenario.board.grid != self.document.board.grid:
            raise BadInput("The map has changed its shape since that game. Play the batch again.")
        game = wait_for(self, "Playing it again…", lambda _: matchup.replayed(Fixture(seed)))
        self.document.shown.emit(game, matchup.seats)

    def _save_report(self) -> None:
        from studio.publish.balance_report import save_report  # Only now, so that the studio starts sooner.

        study = self.study
        assert study is not None
        name = f"{self.file_actions.suggested_name()} balance"
        path = file_to_save(self, "Save the balance report", name, "Web pages (*.html)", ".html", ".htm")
        wait_for(self, "Writing the report…", lambda progress: save_report(study, path, progress))
        self.document.said.emit(f"Saved {path.name}. Open it in any browser.")

    def _notice_opening(self, change: Change) -> None:
        """Forget every result when another scenario is opened."""
        if EVERYTHING in change.parts:
            self.lab.abandon()
            self.study = None
            self.tuning = None
            self._last_complete_study = None
            self._revisions = _Revisions()
            self._unfinished = None
            self.controls.status.clear()

    def takes(self, problem: Problem) -> bool:
        return problem.table == "balance"

    def stop_background_work(self) -> None:
        self.lab.abandon()
