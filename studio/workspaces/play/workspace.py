"""The Play workspace. A game runs on its own copy of the scenario, so nothing here can alter the design."""

import random
from dataclasses import replace
from itertools import takewhile

from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QComboBox, QSpinBox

from engine.edit.edits import EVERYTHING, Change
from engine.grid.hexes import Mask
from engine.model.words import counted
from engine.play.events import Event
from engine.play.game import Game
from engine.play.orders import IllegalOrder, Order
from engine.play.views import Facts
from studio.document.document import MAP_PARTS, Document
from studio.document.filing import Filing
from studio.render.backdrop import Backdrop
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.pieces import Livery, Pieces, paint_markers
from studio.render.wet_paint import paint_region
from studio.widgets.commands import Command, Commands
from studio.widgets.dialogs import file_to_save, tell, wait_for
from studio.widgets.parts import FactSheet, button, column, configured, label, row, scrolling, tight
from studio.workspaces.play.effects import paint_fire, paint_trails
from studio.workspaces.play.ordering import Ordering
from studio.workspaces.play.panels import Decisions, Log, Seats
from studio.workspaces.play.table import PACES, Table
from studio.workspaces.shared.map_view import MapView
from studio.workspaces.shared.records import hex_picker
from studio.workspaces.shared.workspace import BOTTOM, LEFT, RIGHT


class PlayWorkspace(MapView):
    id, title, icon_name = "play", "Play", "play-outline"

    def __init__(self, document: Document, commands: Commands, filing: Filing) -> None:
        super().__init__(document, commands, filing)
        self.table = table = Table()
        self._backdrop = Backdrop(document.board.copy(), document.backdrop.style)
        self._pieces: Pieces | None = None
        self._fog: Mask | None = None
        self._played_state: int | None = None
        self.add_map(self._backdrop, document.camera, lambda: self._pieces)
        self.ordering = Ordering(self, table, lambda: self._pieces, self._follow_unit, self._give)
        picker = hex_picker(self._backdrop, document.camera, lambda: self._pieces or document.pieces)
        self.seats, self.decisions, self.log = (
            Seats(table),
            Decisions(table, picker, self._give),
            Log(document.camera.reveal),
        )
        self._declare_commands()
        self._lay_out()
        self.canvas.overlays.append(self._paint_over)
        self.use(self.ordering)
        table.moved.connect(self._follow_game)
        table.failed.connect(lambda message: tell(self, "Hexfront", message))
        document.changed.connect(self._notice_opening)
        document.backdrop.recoloured.connect(self._match_style)
        self.watch(None, self._preview)
        self.watch(MAP_PARTS, self._preview)

    def _declare_commands(self) -> None:
        table = self.table

        def running() -> bool:
            return bool(table.game and table.game.decision)

        self.commands.add(
            Command(
                "playtest",
                "Playtest",
                self.start,
                "F5",
                "play",
                "Scenario/2",
                "Start a test game on a copy of the scenario.",
            )
        )
        self.declare(
            Command(
                "pause",
                "Pause",
                lambda: table.pause(not table.paused),
                "P",
                "pause",
                "Tools/1",
                enabled=running,
                checked=lambda: table.paused,
            ),
            Command(
                "step", "Step", table.step, ".", "skip-next", "Tools/1", "Show the computer's next order.", running
            ),
            Command(
                "next_unit",
                "Next unit",
                self._next_unit,
                "N",
                "account-arrow-right-outline",
                "Tools/1",
                enabled=lambda: table.human_to_act,
            ),
            Command("save_game", "Save the game's record…", self._save_game, menu="File/3", enabled=lambda: table.game),
        )

    def _lay_out(self) -> None:
        self.pace = configured(QComboBox(), objectName="pace")
        self.pace.addItems(list(PACES))
        self.pace.setCurrentText("Normal")
        self.pace.currentTextChanged.connect(lambda name: setattr(self.table, "pace", PACES[name]))
        self.add_buttons("edit_again", "|", "pause", "step", worded=True)
        self.toolbar.addWidget(tight(row(label("Speed", "muted"), self.pace, margin=3)))
        self.add_buttons("|", "next_unit", worded=True)
        self.add_view_buttons(self.toolbar)
        self.turn, self.state, self.result = (
            label(role="title"),
            label(role="muted", wrap=True),
            label(role="banner", wrap=True),
        )
        self.message = label(role="banner", wrap=True)
        self.seed = configured(
            QSpinBox(),
            maximum=999_999_999,
            specialValueText="New each game",
            toolTip="The same seed rolls the same dice.",
        )
        self.scores, self.begin = FactSheet(), button("Start a game", lambda: self.commands.run("playtest"), "play")
        players = label("Players", "section"), self.seats, row(label("Dice"), self.seed), self.begin
        game = column(
            self.turn,
            self.state,
            self.result,
            self.scores,
            self.decisions,
            self.message,
            *players,
            None,
            margin=10,
            spacing=8,
        )
        self.unit_name, self.report = label(role="title", wrap=True), FactSheet()
        self.dock("Game", scrolling(game), LEFT, 290, 600)
        self.dock("Unit", scrolling(column(self.unit_name, self.report, None, margin=10)), RIGHT, 290, 640)
        self.dock("Log", self.log, BOTTOM, 0, 140)

    def start(self) -> None:
        document, seed = self.document, self.seed.value() or random.randrange(1, 1_000_000)
        self.filing.settle()
        game = wait_for(self, "Setting up the game…", lambda _: Game(document.ruleset, document.scenario, seed))
        self._played_state, self._livery, self.ordering.unit = document.history.state, Livery(game.scenario), None
        self.summoned.emit()
        self._backdrop.show(game.scenario.board, document.backdrop.style)
        self.seats.refill(game.scenario)
        self._match_style()
        self.table.start(game)

    def _notice_opening(self, change: Change) -> None:
        """A game is dropped when another scenario is opened, or when the map changes shape under its camera."""
        game = self.table.game
        if game and (EVERYTHING in change.parts or game.scenario.board.grid != self.document.board.grid):
            self.table.start(None)

    def _preview(self) -> None:
        """Until a game starts, the scenario is shown as it stands."""
        if self.table.game is None:
            self._backdrop.show(self.document.board.copy(), self.document.backdrop.style)
            self.seats.refill(self.document.scenario)
        self._follow_game()

    def _match_style(self) -> None:
        own, theirs = self._backdrop.style, self.document.backdrop.style
        if (style := replace(own, grid=theirs.grid, numbers=theirs.numbers, heights=False, hidden=frozenset())) != own:
            self._backdrop.restyle(style)

    def _follow_game(self) -> None:
        table, game = self.table, self.table.game
        if not self.isVisible():
            return
        self.result.setVisible(bool(game and game.outcome))
        self.begin.setText("Start again" if game else "Start a game")
        self.log.follow(game, table.eyes)
        if game is None:
            self._pieces, self._fog = self.document.pieces, None
            self.turn.setText("No game yet")
            self.state.setText("Choose who plays each side, and start. Your scenario is never changed by a game.")
            self.scores.show_facts([])
            self.message.hide()
        else:
            view = game.view(table.eyes)
            self._pieces = Pieces(game.scenario.board.grid, self._livery, view.counters(), view.flags())
            self._fog = None if (seen := view.in_sight()) is None else ~seen
            self.turn.setText(f"Turn {view.turn} of {view.last_turn}" if view.turn else "Setting up")
            self._brief(game)
            self.state.setText(self._state(game))
            scores: Facts = [
                (game.scenario.sides[id].title, counted(points, "point")) for id, points in view.scores.items()
            ]
            self.scores.show_facts([*scores, *view.situation(), ("Dice", f"Seed {game.seed}")])
            if outcome := game.outcome:
                verdict = (
                    f"{outcome.grade} for {game.scenario.sides[outcome.winner].title}." if outcome.winner else "A draw."
                )
                self.result.setText(f"{verdict}\n{outcome.cause}")
        self.minimap.refresh_pieces()
        self._follow_unit()

    def _brief(self, game: Game) -> None:
        """The latest message from a trigger stays up until the turn after it. Before any, the briefing is shown."""
        scenario, eyes, turn = game.scenario, self.table.eyes, game.view(self.table.eyes).turn
        recent = takewhile(lambda event: event.turn >= turn - 1, reversed(game.events))
        texts = [event.facts["text"] for event in recent if event.kind == "message" and event.seen_by(eyes)][:1]
        side = scenario.sides.get(scenario.side_of(scenario.seats[eyes]) or "") if eyes else None
        briefing = (side.briefing if side else "") or scenario.about.briefing
        self.message.setText(texts[0] if texts else briefing if turn <= 1 else "")
        self.message.setVisible(bool(self.message.text()))

    def _state(self, game: Game) -> str:
        table = self.table
        stale = "\nThe scenario has been edited since this game began." * (
            self._played_state != self.document.history.state
        )
        if game.decision is None or table.human_to_act:
            return ("Your move." if game.decision else "The game is over.") + stale
        seat = game.scenario.seats[game.decision.seat].title
        return f"{'Paused. ' * table.paused}The computer is playing {seat}. {table.reason}{stale}"

    def _follow_unit(self) -> None:
        game, unit = self.table.game, self.document.scenario.units.get(self.ordering.unit or "")
        facts = self.document.staff.report(unit) if unit else []
        if game:
            unit = game.scenario.units.get(self.ordering.unit or "")
            facts = game.view(self.table.eyes).report(unit.id) if unit else []
        shown = (
            unit and self._pieces and any(one.id == unit.id for stack in self._pieces.stacks.values() for one in stack)
        )
        self.unit_name.setText(unit.title if unit and shown else "")
        self.report.show_facts(facts if shown else [("", "Click a counter to see its details.")])
        self.decisions.follow(unit.id if unit and shown else None)
        self.commands.refresh()
        self.canvas.update()

    def _give(self, order: Order) -> None:
        try:
            if self.table.human_to_act:
                self.table.paused = False
                self.table.give(order)
        except IllegalOrder as refusal:
            tell(self, "The order is refused", str(refusal))

    def _next_unit(self) -> None:
        game, seat = self.table.game, self.table.human_to_act
        if game and seat:
            scenario, countries = game.scenario, game.scenario.seats[seat].countries
            own = [
                one
                for one in game.view(seat).counters()
                if one.formation and scenario.formations[one.formation].country in countries
            ]
            own.sort(key=lambda counter: counter.id)
            ready = [counter for counter in own if not counter.spent]
            following = next(
                (counter for counter in ready if counter.id > (self.ordering.unit or "")), next(iter(ready), None)
            )
            if following:
                self.ordering.select(following.id)
                self.document.camera.reveal(following.at)
            else:
                self.document.said.emit("Every unit has finished for this turn.")

    def _save_game(self) -> None:
        if game := self.table.game:
            path = file_to_save(
                self, "Save the game", self.filing.suggested_name(), "Games (*.game.json)", ".game.json"
            )
            self.filing.write(game.record(), path)

    def _paint_over(self, painter: QPainter, view: Box) -> None:
        grid, zoom, game = self._backdrop.board.grid, self.document.camera.zoom, self.table.game
        events: list[Event] = [seen for event in self.table.latest if (seen := event.seen_by(self.table.eyes))]
        if self._fog is not None:
            paint_region(painter, grid, view, self._fog, tint("#1a2030", 0.3))
        self.ordering.paint_reach(painter, view)
        paint_trails(painter, grid, events)
        if self._pieces:
            self._pieces.paint_counters(painter, view, zoom, [self.ordering.unit or ""])
            self._pieces.paint_flags(painter, view, zoom)
        paint_markers(painter, game.scenario if game else self.document.scenario)
        paint_fire(painter, grid, events)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._match_style()
        self._follow_game()

    def hideEvent(self, event: QHideEvent) -> None:
        """A game waits while the designer edits."""
        if self.table.game and not event.spontaneous():
            self.table.pause(True)

    def shut(self) -> None:
        self.table.shut()
