"""How the game stands, what it is waiting for, and who is playing it."""

from collections.abc import Callable
from itertools import takewhile

from PySide6.QtWidgets import QSpinBox, QVBoxLayout, QWidget

from engine.model.words import counted
from engine.play.game import Game
from engine.play.views import View
from studio.widgets.parts import FactSheet, button, column, configured, label, named, row
from studio.workspaces.play.decisions import Decisions
from studio.workspaces.play.dispatch_strip import DispatchStrip
from studio.workspaces.play.seats import Seats
from studio.workspaces.play.table import Table

_NO_GAME = "Choose who plays each side, and start. Your scenario is never changed by a game."


class GamePanel(QWidget):
    def __init__(self, table: Table, decisions: Decisions, staff: QWidget, run: Callable[[str], None]) -> None:
        super().__init__()
        self._table = table
        self.decisions = decisions
        self.seats = Seats(table)
        self.dispatch_strip = DispatchStrip(table)
        self.turn = label(role="title", wrap=True)
        self.state = label(role="muted", wrap=True)
        self.result = label(role="banner", wrap=True)
        self.message = label(role="banner", wrap=True)
        self._show_result = button("Show the result", lambda: run("show_result"), "trophy-outline")
        self.scores = FactSheet()
        self.formation_name = label(role="section", wrap=True)
        self.formation = FactSheet()
        self._next_formation = button("Next formation", lambda: run("next_formation"))
        self._formation = column(
            self.formation_name,
            self.formation,
            row(button("Details…", lambda: run("game_reports")), self._next_formation),
        )
        self.seed = configured(
            named(QSpinBox(), "Seed"),
            maximum=999_999_999,
            specialValueText="New each game",
            toolTip="The same seed rolls the same dice.",
        )
        self._begin = button("Start a test game", lambda: run("playtest"), "play")
        self._with_options = button("Start with options…", lambda: run("game_options"), "tune")
        self._starting = column(row(label("Dice"), self.seed, None), self._begin, self._with_options)
        layout = QVBoxLayout(self)
        for part in (
            self.turn,
            self.state,
            self.result,
            self._show_result,
            self.scores,
            decisions,
            self.dispatch_strip,
            staff,
            self.message,
            self._formation,
        ):
            layout.addWidget(part)
        for part in (
            label("Players", "section"),
            self.seats,
            self._starting,
        ):
            layout.addWidget(part)
        layout.addStretch(1)

    def follow(self, formation: str | None, stale: bool) -> None:
        table = self._table
        game = self._table.shown
        view = self._table.view
        outcome = game.outcome if game and view else None
        self.result.setText(f"{outcome.verdict(game.scenario)}\n{outcome.cause}" if game and outcome else "")
        self._begin.setText("Start again as a test" if game else "Start a test game")
        self._starting.setVisible(not table.has_secrets)
        self.decisions.follow(None)
        if game and view:
            limit = f" of {view.last_turn}" * bool(view.last_turn)
            self.turn.setText(f"{game.ruleset.turn_name} {view.turn}{limit}" if view.turn else "Setting up")
            self.state.setText(self._state(game) + "\nThe scenario has been edited since this game began." * stale)
            scores = [(game.scenario.sides[id].title, counted(points, "point")) for id, points in view.scores.items()]
            self.scores.show_facts([*scores, *view.situation(), *[("Dice", f"Seed {game.seed}")] * table.is_test])
        else:
            self.turn.setText("Handing over" if game else "No game yet")
            self.state.setText("" if game else _NO_GAME)
            self.scores.show_facts([])
        self.message.setText(self._briefing(game, view) if game and view else "")
        active = (
            game.decision.formation if game and game.decision and game.decision.seat == table.viewing_seat else None
        )
        facts = view.formation_report(active or formation or "") if view else []
        self.formation.show_facts(facts)
        self.formation_name.setText(game.scenario.formations[active or formation or ""].title if game and facts else "")
        self._formation.setVisible(bool(facts))
        self._next_formation.setVisible(bool(table.human_to_act))
        self._show_result.setVisible(outcome is not None)
        for banner in self.result, self.message:
            banner.setVisible(bool(banner.text()))

    def _briefing(self, game: Game, view: View) -> str:
        """The latest message from a trigger stays up until the turn after it. Before any, the briefing is shown."""
        scenario = game.scenario
        viewing_seat = self._table.viewing_seat
        recent = takewhile(lambda event: event.turn >= view.turn - 1, reversed(game.events))
        texts = [event.facts["text"] for event in recent if event.kind == "message" and event.seen_by(viewing_seat)][:1]
        side = scenario.sides.get(scenario.side_of(scenario.seats[viewing_seat]) or "") if viewing_seat else None
        briefing = (side.briefing if side else "") or scenario.about.briefing
        return str(texts[0]) if texts else briefing if view.turn <= 1 else ""

    def _state(self, game: Game) -> str:
        table = self._table
        if game is not table.game:
            return f"Replaying. {table.reason}" if table.replaying else "Looking back. The game waits."
        if table.unread:
            return "The paper has come."
        if game.decision and not table.human_to_act and game.decision.seat in table.humans:
            return f"It is for {game.scenario.seats[game.decision.seat].title} to answer."
        if game.decision is None or table.human_to_act:
            return "Your move." if game.decision else "The game is over."
        seat = game.scenario.seats[game.decision.seat].title
        return f"{'Paused. ' * table.paused}The computer is playing {seat}. {table.reason}"
