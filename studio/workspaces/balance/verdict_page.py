"""The page that answers a designer's questions, beside a map of the plans."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidgetItem, QSplitter, QVBoxLayout, QWidget

from engine.balance.answers import Answer, headline, method
from engine.balance.approaches import Approach, Fixture
from engine.balance.assessment import Assessment
from engine.balance.history import Likeness
from engine.balance.playtests import Playtest
from engine.balance.repertoire import Candidate
from studio.document.document import Document
from studio.publish.balance_verdict import PLANS_NOTE, TOPICS, all_answers, plan_rows, scales, sketch_of, trick_rows
from studio.render.fonts import one_line
from studio.widgets.parts import button, column, label, literal, row, scrolling
from studio.workspaces.balance.plan_map import PlanMap
from studio.workspaces.balance.results_page import ChartView, ExploitNotice
from studio.workspaces.balance.share_list import ShareList

_INVITATION = (
    "Press “Assess it”, or F6. The computer looks for each side's best plan, plays those against each other, and "
    "tries cheap tricks such as hiding or rushing the objectives.\n\n"
    "You will see who is favoured, the plans as arrows on this map, and whether your own orders could be better. "
    "A first answer comes soon, and sharpens as it goes. You can go on editing meanwhile."
)
_STARTING = "The computer is playing the first games."
_ALL_FAILED = "Every game so far has failed. The findings, below, say why."
_SIDES = range(2)
_LEAST_WIDTH = 340
_WIDTHS = [480, 600]
"""How the answers and the map share the page at first."""
_LONGEST_SIDE_TITLE = 20


class _Section(QWidget):
    """One question with its answer, and anything that goes beneath that."""

    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self.question = label(role="section", wrap=True)
        self.question.setIndent(0)
        self.lines = label(wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        for part in self.question, self.lines, *parts:
            layout.addWidget(part)

    def show_answer(self, answer: Answer | None) -> None:
        self.setVisible(answer is not None)
        if answer:
            self.question.setText(answer.question)
            self.lines.setText("\n".join(answer.lines))


class _SidePlans(QWidget):
    """One side's plans, with a few words on the one that is on the map. That is the best, until another is clicked."""

    chosen = Signal()

    def __init__(self, side: int) -> None:
        super().__init__()
        self._side = side
        self._candidates: list[Candidate] = []
        self._clicked: Approach | None = None
        self._best_in_words = ""
        self._title = label(role="muted", wrap=True)
        self.list = ShareList()
        self.list.currentRowChanged.connect(self._choose)
        self._words = label(wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 4)
        layout.setSpacing(2)
        for part in self._title, self.list, self._words:
            layout.addWidget(part)

    @property
    def _place(self) -> int:
        """Where the plan that is on the map stands in the list."""
        approaches = [candidate.approach for candidate in self._candidates]
        return approaches.index(self._clicked) if self._clicked in approaches else 0

    @property
    def candidate(self) -> Candidate:
        return self._candidates[self._place]

    def forget(self) -> None:
        self._clicked = None

    def show_plans(self, assessment: Assessment, best_in_words: str) -> None:
        side = assessment.best_play.sides[self._side]
        self._candidates = [plan.candidate for plan in assessment.plans[self._side]]
        self._best_in_words = best_in_words
        self._title.setText(f"Plans for {side.title}. Click one to see it on the map.")
        self.list.setAccessibleName(f"Plans for {side.title}")
        self.list.show_rows(plan_rows(assessment, self._side), side.colour, self._place)
        for part in self._title, self.list:
            part.setVisible(len(self._candidates) > 1)
        self._describe()

    def _describe(self) -> None:
        candidate = self.candidate
        self._words.setText(f"{candidate.name}. {candidate.reason}" if self._place else self._best_in_words)

    def _choose(self, place: int) -> None:
        self._clicked = self._candidates[place].approach
        self._describe()
        self.chosen.emit()


class VerdictPage(QSplitter):
    """Shows an assessment: its answers on the left, and its plans on the map.

    `watch` is given a game of the assessment to replay, and `take_orders` a side whose best plan is wanted.
    """

    def __init__(
        self, document: Document, watch: Callable[[Fixture], object], take_orders: Callable[[int], object]
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._watch = watch
        self._assessment: Assessment | None = None
        self._history: Likeness | None = None
        self.map = PlanMap(document)
        self.headline = label(role="headline", wrap=True)
        self._invitation = label(wrap=True)
        self.scales = ChartView()
        self._exploit = ExploitNotice(watch)
        self.plans = [_SidePlans(side) for side in _SIDES]
        self._plans_note = label(PLANS_NOTE, "muted", wrap=True)
        self._take_orders = [button("", partial(take_orders, side), "check") for side in _SIDES]
        self._trick_titles = [label(role="muted", wrap=True) for _ in _SIDES]
        self.tricks = [ShareList() for _ in _SIDES]
        self._method = label(role="muted", wrap=True)
        self._lay_out()
        for side in _SIDES:
            self.plans[side].chosen.connect(self._show_chosen_plans)
            self.tricks[side].itemActivated.connect(partial(self._watch_trick, self.tricks[side]))

    def _lay_out(self) -> None:
        beneath: dict[str, Sequence[QWidget]] = {
            "best_plans": [*self.plans, self._plans_note],
            "orders": [row(take, None) for take in self._take_orders],
            "tricks": [part for side in _SIDES for part in (self._trick_titles[side], self.tricks[side])],
            "history": [row(button("Watch the nearest game", self._watch_nearest, "play-outline"), None)],
        }
        self._sections = {topic: _Section(*beneath.get(topic, ())) for topic in TOPICS}
        # The headline is the answer to the first question, and each side's best plan is told beneath its list.
        self._sections["favoured"].question.hide()
        self._sections["best_plans"].lines.hide()
        self._answers = column(self._exploit, self.scales, *self._sections.values(), self._method)
        self._scroller = scrolling(column(self.headline, self._invitation, self._answers, None, margin=14, spacing=4))
        self._scroller.setMinimumWidth(_LEAST_WIDTH)
        self.addWidget(self._scroller)
        self.addWidget(self.map)
        self.setChildrenCollapsible(False)
        self.setSizes(_WIDTHS)

    def show_nothing(self, is_assessing: bool) -> None:
        """Invite an assessment, or say that one has begun."""
        if is_assessing:
            self._show_only("Assessing…", _STARTING)
        else:
            self._show_only("Is it balanced?", _INVITATION)

    def _show_only(self, title: str, words: str) -> None:
        self._assessment = None
        self.headline.setText(title)
        self._invitation.setText(words)
        self._invitation.show()
        self._answers.hide()
        self.map.show_plans(self.map.camera.grid, [])
        for plans in self.plans:
            plans.forget()

    def show_assessment(
        self, assessment: Assessment, history: Likeness | None, playtests: Sequence[Playtest], may_take: Collection[int]
    ) -> None:
        """Show an assessment. `may_take` has the sides whose orders are still those that it judged."""
        if not assessment.has_verdict:
            self._show_only(headline(assessment), _ALL_FAILED)
            return
        is_new = self._assessment is None or self._assessment.matchup is not assessment.matchup
        self._assessment = assessment
        self._history = history
        self.headline.setText(headline(assessment))
        self._invitation.hide()
        self._answers.show()
        self._exploit.show_exploits(assessment.matchup.scenario, assessment.exploits)
        self.scales.show_chart(scales(assessment))
        given = {answer.topic: answer for answer in all_answers(assessment, history, playtests)}
        for topic, section in self._sections.items():
            section.show_answer(given.get(topic))
        self._plans_note.setVisible(any(len(plans) > 1 for plans in assessment.plans))
        for side in _SIDES:
            self.plans[side].show_plans(assessment, given["best_plans"].lines[side])
            self._show_tricks(assessment, side)
            title = one_line(assessment.best_play.sides[side].title)[:_LONGEST_SIDE_TITLE]
            self._take_orders[side].setText(literal(f"Take the better orders for {title}"))
            self._take_orders[side].setVisible(side in may_take and assessment.better_plan(side) is not None)
        self._method.setText(method(assessment))
        self._draw_plans()
        if is_new:
            # The map has its size only once the page has been laid out.
            QTimer.singleShot(0, self, self.map.reveal_plans)

    def scroll_to(self, topic: str) -> None:
        """Bring an answer into view, once the page has been laid out."""
        QTimer.singleShot(0, self, lambda: self._scroller.ensureWidgetVisible(self._sections[topic]))

    def _show_tricks(self, assessment: Assessment, number: int) -> None:
        side = assessment.best_play.sides[number]
        rows = trick_rows(assessment, number)
        tricks = self.tricks[number]
        tricks.show_rows(rows, side.colour)
        tricks.setAccessibleName(f"Tricks for {side.title}")
        hint = " Double-click a trick that has paid to watch it." if any(row.game for row in rows) else ""
        self._trick_titles[number].setText(f"What {side.title} takes.{hint}")
        for part in self._trick_titles[number], tricks:
            part.setVisible(bool(rows))

    def _draw_plans(self) -> None:
        assert self._assessment is not None
        scenario = self._assessment.matchup.scenario
        drawn = []
        for number, side in enumerate(scenario.sides.values()):
            candidate = self.plans[number].candidate
            if sketch := sketch_of(scenario, number, candidate):
                drawn.append((one_line(f"{side.title[:_LONGEST_SIDE_TITLE]}: {candidate.name}"), sketch))
        self.map.show_plans(scenario.board.grid, drawn)

    def _show_chosen_plans(self) -> None:
        self._draw_plans()
        self.map.reveal_plans()

    def _watch_trick(self, tricks: ShareList, item: QListWidgetItem) -> None:
        if game := tricks.rows[tricks.row(item)].game:
            self._watch(game)

    def _watch_nearest(self) -> None:
        if self._assessment and self._history:
            self._watch(self._assessment.fixture(self._history.nearest.seed))
