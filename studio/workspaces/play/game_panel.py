"""How the game stands, what it is waiting for, and who is playing it."""

from collections.abc import Callable

from PySide6.QtWidgets import QSpinBox, QVBoxLayout, QWidget

from engine.model.calendar import date_in_words
from engine.model.words import counted
from engine.play.game import Game
from engine.play.views import View
from studio.widgets.parts import FactSheet, button, column, configured, label, named, row
from studio.workspaces.play.decisions import DecisionButtons
from studio.workspaces.play.dispatch_strip import DispatchStrip
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.goals_panel import GoalsPanel
from studio.workspaces.play.news_reader import NewsReader
from studio.workspaces.play.playback import Playback
from studio.workspaces.play.seating import Seating
from studio.workspaces.play.seats import Seats

_NO_GAME = "Choose who plays each side, and start. Your scenario is never changed by a game."


class GamePanel(QWidget):
    """The dock on the left: the turn and the score, the decision's buttons, the goals, and the players."""

    def __init__(
        self,
        history: GameHistory,
        seating: Seating,
        news: NewsReader,
        playback: Playback,
        decisions: DecisionButtons,
        dispatch_strip: DispatchStrip,
        plans: QWidget,
        goals: GoalsPanel,
        staff: QWidget,
        run_command: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._news = news
        self._playback = playback
        self.decisions = decisions
        self.dispatch_strip = dispatch_strip
        self.goals = goals
        self.seats = Seats(seating)
        self.turn = label(role="title", wrap=True)
        self.date = label(wrap=True)
        self.state = label(role="muted", wrap=True)
        self.result = label(role="banner", wrap=True)
        self.message = label(role="banner", wrap=True)
        self._result_button = button("Show the result", lambda: run_command("show_result"), "trophy-outline")
        self.scores = FactSheet()

        self.formation_name = label(role="section", wrap=True)
        self.formation = FactSheet()
        self._next_formation = button("Next formation", lambda: run_command("next_formation"))
        details = button("Details…", lambda: run_command("game_reports"))
        self._formation_section = column(self.formation_name, self.formation, row(details, self._next_formation))

        self.seed = configured(
            named(QSpinBox(), "Seed"),
            maximum=999_999_999,
            specialValueText="New each game",
            toolTip="The same seed rolls the same dice.",
        )
        self._start_test = button("Start a test game", lambda: run_command("playtest"), "play")
        with_options = button("Start with options…", lambda: run_command("game_options"), "tune")
        self._starting_section = column(row(label("Dice"), self.seed, None), self._start_test, with_options)

        layout = QVBoxLayout(self)
        for part in (
            self.turn,
            self.date,
            self.state,
            self.result,
            self._result_button,
            self.scores,
            decisions,
            dispatch_strip,
            plans,
            goals,
            staff,
            self.message,
            self._formation_section,
            label("Players", "section"),
            self.seats,
            self._starting_section,
        ):
            layout.addWidget(part)
        layout.addStretch(1)

    def follow(self, selected_formation: str | None, is_edited: bool) -> None:
        """Catch up with the game. `is_edited` says that its scenario has since been changed in the editor."""
        game = self._history.shown
        view = self._seating.view
        self._start_test.setText("Start again as a test" if game else "Start a test game")
        self._starting_section.setVisible(not self._seating.has_secrets)
        self.decisions.follow(None)
        self.seats.follow()
        if game and view:
            self._show_standing(game, view, is_edited)
            self._show_formation(game, view, selected_formation)
        else:
            self._show_nothing(is_handing_over=game is not None)
        self._result_button.setVisible(bool(self.result.text()))
        for words in self.date, self.result, self.message:
            words.setVisible(bool(words.text()))

    def _show_nothing(self, is_handing_over: bool) -> None:
        self.turn.setText("Handing over" if is_handing_over else "No game yet")
        self.state.setText("" if is_handing_over else _NO_GAME)
        self.date.clear()
        self.result.clear()
        self.message.clear()
        self.scores.show_facts([])
        self.formation_name.clear()
        self.formation.show_facts([])
        self._formation_section.hide()

    def _show_standing(self, game: Game, view: View, is_edited: bool) -> None:
        turn = f"{game.ruleset.turn_name} {view.turn}"
        if view.last_turn:
            turn += f" of {view.last_turn}"
        self.turn.setText(turn if view.turn else "Setting up")
        self.date.setText(date_in_words(game.scenario, game.ruleset.schema, view.turn))

        state = self._state_in_words(game)
        if is_edited:
            state += "\nThe scenario has been edited since this game began."
        self.state.setText(state)

        outcome = game.outcome
        self.result.setText(f"{outcome.verdict(game.scenario)}\n{outcome.cause}" if outcome else "")
        self.message.setText(self._message(game, view))

        facts = [(game.scenario.sides[id].title, counted(points, "point")) for id, points in view.scores.items()]
        facts += view.situation()
        if self._seating.is_test:
            facts.append(("Dice", f"Seed {game.seed}"))
        self.scores.show_facts(facts)

    def _show_formation(self, game: Game, view: View, selected: str | None) -> None:
        """Report on the viewer's formation that is acting, or else on that of the selected unit."""
        formation = selected or ""
        decision = game.decision
        if decision and decision.formation and decision.seat == self._seating.viewing_seat:
            formation = decision.formation
        facts = view.formation_report(formation)
        self.formation.show_facts(facts)
        self.formation_name.setText(game.scenario.formations[formation].title if facts else "")
        self._formation_section.setVisible(bool(facts))
        self._next_formation.setVisible(bool(self._seating.human_to_act))

    def _message(self, game: Game, view: View) -> str:
        """The latest message from a trigger, which stays up until the turn after it, or in turn 1 the briefing."""
        viewing_seat = self._seating.viewing_seat
        for event in reversed(game.events):
            if event.turn < view.turn - 1:
                break
            if event.kind == "message" and event.seen_by(viewing_seat):
                return str(event.facts["text"])
        if view.turn > 1:
            return ""
        side = self._seating.viewing_side
        return side.briefing if side and side.briefing else game.scenario.about.briefing

    def _state_in_words(self, game: Game) -> str:
        """What the game is waiting for."""
        playback = self._playback
        if self._history.is_looking_back:
            return f"Replaying. {playback.reason}" if playback.replaying else "Looking back. The game waits."
        if self._news.unread:
            return "The paper has come."
        if game.decision is None:
            return "The game is over."
        if self._seating.question:
            return "You have a choice to make."
        if self._seating.human_to_act:
            return "Your move."
        seat = game.scenario.seats[game.decision.seat]
        if seat.id in self._seating.humans:
            return f"It is for {seat.title} to answer."
        playing = f"The computer is playing {seat.title}. {playback.reason}"
        return f"Paused. {playing}" if playback.paused else playing
