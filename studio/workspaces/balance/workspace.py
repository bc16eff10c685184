"""The Balance workspace. Its games are played on a copy of the scenario, so editing can go on."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtGui import QShowEvent

from engine.balance.approaches import Fixture
from engine.balance.assessing import assess
from engine.balance.assessment import Assessment
from engine.balance.batch import Plan, Progress
from engine.balance.kept_verdicts import remember_assessment
from engine.balance.matchup import Matchup
from engine.balance.playtests import Playtest
from engine.balance.study import Study, compare
from engine.balance.tally import Tally
from engine.balance.tuning import Fix, Tuning, tune
from engine.balance.worker_pools import WorkerPool
from engine.disk.reading import errors_from
from engine.edit.edits import EVERYTHING, Change
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.problems import Problem
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.ruleset import DEFAULT_LEVEL
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.document.openers import GAMES_TO_OPEN
from studio.publish.balance_figures import Row
from studio.widgets.background import Cancelled
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import file_to_open, file_to_save, files_to_open, reporting_errors, wait_for, warn
from studio.widgets.parts import column, label, scrolling
from studio.workspaces.balance.batch import Batch
from studio.workspaces.balance.better_orders import better_orders
from studio.workspaces.balance.controls import Controls
from studio.workspaces.balance.findings import Findings
from studio.workspaces.balance.history import ask_what_happened
from studio.workspaces.balance.knowledge import Knowledge, Play
from studio.workspaces.balance.lab import Lab, Work
from studio.workspaces.balance.pages import Actions, Pages
from studio.workspaces.balance.playtests import game_of, is_saved_game, read_playtests
from studio.workspaces.balance.tuning import Aim, ask_for_aim
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.workspace import BOTTOM, LEFT

T = TypeVar("T")

_BEST_PLAYERS = DEFAULT_LEVEL, DEFAULT_LEVEL
_STALE: dict[Play, str] = {
    "best": "You have edited the scenario since these games. Assess it again to see what difference that makes.",
    "written": "You have edited the scenario since these games. Play the batch again to see what difference it makes.",
}


class _Request(NamedTuple):
    """What decides the games of an assessment or a batch. One that was cancelled is resumed if these are the same."""

    revision: int
    seed: int
    levels: Sequence[str] = _BEST_PLAYERS
    margin: float = 0


def _is_complete(study: Study) -> bool:
    return study.plan.is_met(Tally([*study.main.results, *study.main.failed]))


class BalanceWorkspace(MapView):
    """Where the computer plays the scenario many times, and the results are read, compared and tuned."""

    id = "balance"
    title = "Balance"
    icon_name = "scale-balance"

    def __init__(self, document: Document, commands: Commands, file_actions: FileActions) -> None:
        super().__init__(document, commands, file_actions)
        self.hint = "Click a finding to go to its place  ·  drop playtesters' saved games here to compare them"
        self.knowledge = Knowledge(document)
        self._aim = Aim()
        self._playing: Play | None = None
        """Whose games the lab is playing. It is None while it tunes."""
        self._unfinished: dict[Play, _Request] = {}
        self.lab = Lab()
        self.controls = Controls(commands)
        actions = Actions(
            self._open_row, self._watch_game, self._take_orders, self._make_fix, self._watch_playtest, self._remove
        )
        self.tabs = Pages(document, actions)
        self.canvas = self.tabs.heat.canvas
        self.findings = Findings(document.problem_requested.emit)
        self._stale_banner = label(role="banner", wrap=True)
        self._declare_commands()
        self._lay_out()
        self._connect()

    def _declare_commands(self) -> None:
        def is_idle() -> bool:
            return not self.lab.is_busy

        def has_batch() -> bool:
            return is_idle() and self.knowledge.summary("written") is not None

        def has_results() -> bool:
            return has_batch() or (is_idle() and self.knowledge.has("best"))

        in_menu = partial(Command, menu="Scenario/2", enabled=is_idle)
        self.commands.add(
            in_menu("assess", "Assess the balance", self._assess, "F6", icon="scale-balance"),
            in_menu("play_batch", "Play a batch as written", self._play_batch, "Ctrl+F6"),
            in_menu("tune", "Tune the balance…", self._tune, icon="tune-vertical"),
            Command("real_history", "What really happened…", self._note_history, icon="history", menu="Scenario/2"),
            Command("add_playtests", "Add playtesters' games…", self._choose_playtests, menu="Scenario/2"),
            Command(
                "cancel_batch",
                "Cancel the balance lab's games",
                self.lab.cancel,
                "Shift+F6",
                enabled=lambda: not is_idle(),
            ),
            Command("compare_revisions", "Compare the batch with a file…", self._compare, enabled=has_batch),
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
        self.dock("Batch", scrolling(self.controls), LEFT, width=260, height=600, caption=False)
        self.dock("Findings", self.findings, BOTTOM, width=0, height=110, caption=False)

    def _connect(self) -> None:
        self.tabs.turned.connect(self._refresh)
        self.canvas.pointed.connect(lambda at: self.pointed.emit(self.tabs.heat.reading(at)))
        self.tabs.verdict.map.pointed.connect(self._describe_hex)
        self.controls.sureness.activated.connect(self._refresh_controls)
        self.controls.seed.valueChanged.connect(self._refresh_controls)
        self.lab.progressed.connect(self.controls.show_progress)
        self.lab.ended.connect(self._job_ended)
        self.document.changed.connect(self._notice_change)
        self.document.history_changed.connect(self._refresh)

    def _request(self, play: Play) -> _Request:
        """What would be played now."""
        request = _Request(self.document.history.state, self.controls.seed.value())
        if play == "best":
            return request._replace(margin=self.controls.margin)
        return request._replace(levels=self.controls.levels)

    def _would_resume(self, play: Play) -> bool:
        return self._unfinished.get(play) == self._request(play) and not self.lab.is_busy

    def _refresh_controls(self) -> None:
        self.controls.name_sides([side.title for side in self.document.scenario.sides.values()])
        self.controls.show_state(self.lab.is_busy, self._would_resume("best"), self._would_resume("written"))
        self.commands.refresh()

    def _refresh(self) -> None:
        """Bring everything up to date. While the workspace is hidden, that waits until it is shown."""
        if not self.isVisible():
            return
        knowledge = self.knowledge
        self._refresh_controls()
        self.tabs.show_knowledge(knowledge, self._playing)
        play = self.tabs.play_in_view(knowledge)
        self.findings.show_games(knowledge.games(play))
        self._stale_banner.setText(_STALE[play])
        self._stale_banner.setVisible(self.tabs.shows_games and knowledge.is_stale(play))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _matchup(self, levels: Sequence[str] = _BEST_PLAYERS) -> Matchup:
        """A copy of the scenario, with its players. Raises `BadInput` if it cannot be played."""
        self.file_actions.settle()
        ruleset = self.document.ruleset
        scenario = self.document.scenario.copy()
        return wait_for(self, "Checking the scenario…", lambda _: Matchup(ruleset, scenario, levels))

    def _start_job(self, doing: str, work: Work[T], take: Callable[[T], None]) -> None:
        self.lab.start(work, take, self.controls.workers.value())
        self.controls.show_progress(doing, 0, 0)
        self.show_requested.emit()
        self._refresh()

    def _begin(self, play: Play, page: str) -> None:
        """Make way for the games of an assessment or a batch, and turn to the page on which they will appear."""
        self.knowledge.begin(play)
        self._playing = play
        self._unfinished[play] = self._request(play)
        self.tabs.choose(play)
        self.tabs.turn_to(page)

    def _assess(self) -> None:
        matchup = self._matchup()
        seed = self.controls.seed.value()
        margin = self.controls.margin

        def work(pool: WorkerPool, progress: Progress, hand_over: Callable[[Assessment], None]) -> None:
            assessment = assess(matchup, seed, pool, progress, hand_over, margin)
            remember_assessment(assessment)
            hand_over(assessment)

        def take(assessment: Assessment) -> None:
            self.knowledge.assessment = assessment
            self._refresh()

        self._begin("best", "Verdict")
        self._start_job("Weighing each side's plans", work, take)

    def _take_study(self, study: Study) -> None:
        self.knowledge.study = study
        self._refresh()

    def _play_batch(self) -> None:
        matchup = self._matchup(self.controls.levels)
        plan = self.controls.plan
        batch = Batch(matchup, plan, self.knowledge.earlier_revision(matchup, plan), self.controls.check.isChecked())
        self._begin("written", "Results")
        self._start_job("Playing", batch.play, self._take_study)

    def _compare(self) -> None:
        """Play the study's seeds again with a scenario from a file."""
        study = self.knowledge.study
        assert study is not None
        path = file_to_open(self, "Compare with", "Scenarios (*.scenario.json *.bak?);;All files (*)")
        other = wait_for(self, f"Opening {path.name}…", lambda _: files.load_as(Scenario, path))
        levels = study.main.matchup.levels
        with errors_from(path):
            rival = wait_for(self, "Checking it…", lambda _: Matchup(ruleset_named(other.ruleset), other, levels))

        def work(pool: WorkerPool, progress: Progress, hand_over: Callable[[Study], None]) -> None:
            hand_over(compare(study, rival, path.name, pool, progress))

        self.tabs.choose("written")
        self.tabs.turn_to("Results")
        self._start_job(f"Playing {path.name}", work, self._take_study)

    def _tune(self) -> None:
        matchup = self._matchup()
        aim = ask_for_aim(self, self.document, self._aim)
        self._aim = aim
        state = self.document.history.state
        plan = Plan(aim.games, self.controls.seed.value())

        def work(pool: WorkerPool, progress: Progress, hand_over: Callable[[Tuning], None]) -> None:
            hand_over(tune(matchup, aim.target, aim.levers(matchup.ruleset), plan, pool, progress))

        def take(tuning: Tuning) -> None:
            self.knowledge.keep_tuning(tuning, state)
            self.tabs.turn_to("Tuning")
            self._refresh()

        self._start_job("Tuning", work, take)

    def _job_ended(self, failure: BaseException | None) -> None:
        knowledge = self.knowledge
        played = 0
        if self._playing == "best" and knowledge.assessment:
            played = knowledge.assessment.games_played
            if knowledge.assessment.stage == "done":
                del self._unfinished["best"]
        elif self._playing == "written" and knowledge.study:
            played = knowledge.study.main.games
            if _is_complete(knowledge.study):
                knowledge.complete_batch()
                del self._unfinished["written"]
        self._playing = None
        status = ""
        if isinstance(failure, Cancelled):
            status = f"Cancelled. {counted(played, 'game')} played." if played else "Cancelled."
        self.controls.status.setText(status)
        self.commands.refresh()
        self._refresh()
        if failure:
            with reporting_errors(self):
                raise failure
        elif not self.isVisible():
            self.document.said.emit("The balance lab has finished.")

    def _make_fix(self, fix: Fix) -> None:
        with reporting_errors(self):
            self.knowledge.make_fix(fix)
        self._refresh()

    def _take_orders(self, side: int) -> None:
        assessment = self.knowledge.assessment
        assert assessment is not None
        scenario = self.document.scenario.copy()
        with reporting_errors(self):
            edit = wait_for(self, "Writing the orders…", lambda _: better_orders(assessment, side, scenario))
            self.knowledge.take_orders(side, edit)
            self.document.said.emit("The new orders are in Deploy, where you can change them. Undo takes them back.")
        self._refresh()

    def _note_history(self) -> None:
        self.file_actions.settle()
        self.document.do("Note what really happened", ask_what_happened(self, self.document))
        if self.knowledge.history:
            self.tabs.turn_to("Verdict")
            self.tabs.verdict.scroll_to("history")
        elif not self.knowledge.assessment:
            self.document.said.emit("Assess the scenario to see how often its games come near that.")

    def takes_files(self, paths: Sequence[Path]) -> bool:
        """Whether some files that are dropped on it are meant as playtests."""
        return any(map(is_saved_game, paths))

    def _choose_playtests(self) -> None:
        self.add_playtests(files_to_open(self, "Add playtesters' games", GAMES_TO_OPEN))

    def add_playtests(self, paths: Sequence[Path]) -> None:
        """List the games in some files, and say what is wrong with any file that cannot be."""
        with reporting_errors(self):
            playtests, refusals = wait_for(self, "Reading the games…", partial(read_playtests, paths, self._matchup()))
            if playtests:
                self.knowledge.add_playtests(playtests)
                self.show_requested.emit()
                self.tabs.turn_to("Playtests")
                self._refresh()
            if refusals:
                added = [f"Added {counted(len(playtests), 'game')}, but not:"] if playtests else []
                warn(self, "Add playtesters' games", "\n".join([*added, *refusals]))

    def _remove(self, playtest: Playtest) -> None:
        self.knowledge.playtests.remove(playtest)
        self._refresh()

    def _watch_playtest(self, playtest: Playtest) -> None:
        ruleset = self.document.ruleset
        with reporting_errors(self):
            game = wait_for(self, f"Opening {playtest.path.name}…", lambda _: game_of(playtest, ruleset))
            if game.scenario.board.grid != self.document.board.grid:
                raise BadInput("That game was played on a map of another shape. Watch it with File › Open.")
            self.document.shown.emit(game, {})

    def _open_row(self, row: Row) -> None:
        """Watch the game that a row stands for, or else go to its place."""
        games = self.knowledge.games(self.tabs.play_in_view(self.knowledge))
        if games and row.seed is not None:
            self._watch_game(games.fixture(row.seed))
        else:
            with reporting_errors(self):
                self.document.problem_requested.emit(row.place)

    def _watch_game(self, fixture: Fixture) -> None:
        """Replay a game of the assessment or the batch that is in view."""
        games = self.knowledge.games(self.tabs.play_in_view(self.knowledge))
        assert games is not None
        matchup = games.summary.matchup
        with reporting_errors(self):
            if matchup.scenario.board.grid != self.document.board.grid:
                raise BadInput("The map has changed its shape since that game, so it cannot be shown.")
            game = wait_for(self, "Playing it again…", lambda _: matchup.replayed(fixture))
            self.document.shown.emit(game, matchup.seats)

    def _save_report(self) -> None:
        """Save the assessment or, if that is in view or there is no other, the batch."""
        from studio.publish import balance_report  # Only now, so that the studio starts sooner.

        knowledge = self.knowledge
        assessment = knowledge.assessment
        study = knowledge.study
        playtests = list(knowledge.playtests)
        name = f"{self.file_actions.suggested_name()} balance"
        path = file_to_save(self, "Save the balance report", name, "Web pages (*.html)", ".html", ".htm")
        if study and (assessment is None or self.tabs.play_in_view(knowledge) == "written"):
            write = partial(balance_report.save_report, study, path, playtests=playtests)
        else:
            assert assessment is not None
            history = knowledge.history
            tuning = knowledge.tuning_of_assessed
            write = partial(balance_report.save_assessment_report, assessment, path, history, playtests, tuning)
        wait_for(self, "Writing the report…", write)
        self.document.said.emit(f"Saved {path.name}. Open it in any browser.")

    def _notice_change(self, change: Change) -> None:
        """Forget every result when another scenario is opened."""
        self.knowledge.notice_edit()
        if EVERYTHING in change.parts:
            self.lab.abandon()
            self.knowledge = Knowledge(self.document)
            self._aim = Aim()
            self._playing = None
            self._unfinished = {}
            self.controls.status.clear()

    def takes(self, problem: Problem) -> bool:
        return problem.table == "balance"

    def stop_background_work(self) -> None:
        self.lab.abandon()
