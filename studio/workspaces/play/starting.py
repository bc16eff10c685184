"""The ways in which a game begins: as a test, with options, from a file, or as the next of a campaign."""

import random
import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from engine.disk.names import file_name
from engine.disk.reading import errors_from
from engine.examples import TUTORIAL, examples
from engine.formats import files
from engine.formats.autosaves import Autosave, autosave_at, autosave_of_match, autosaves
from engine.formats.turn_files import check_turn_file
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign, Progress
from engine.play.campaign.progression import campaign_problems, opening, random_chain, sequel
from engine.play.game import Game, GameRecord
from engine.play.ruleset import Level
from engine.play.sitting import Kind, Sitting
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.widgets.dialogs import ask, file_to_open, file_to_save, inform, wait_for
from studio.workspaces.play.choosing import choose_options, choose_scenario
from studio.workspaces.play.game_saver import GAMES, WHERE_TO_SEND, GameSaver
from studio.workspaces.play.table import Table
from studio.workspaces.shared.assistants import run_assistant
from studio.workspaces.shared.records import form_context


class _Resumed(NamedTuple):
    record: GameRecord
    autosave: Autosave | None = None
    sent: Path | None = None
    """The turn file in which it has gone to the next player, if it has."""


def _progress(record: GameRecord) -> tuple[int, bool]:
    """How far a match has got: its orders, and whether any bid has been answered."""
    return len(record.moves), record.sitting.bid is None


class Starter:
    """The scenario of a game is always opened in the editor too. Each method may raise `Cancelled` or `BadInput`."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        file_actions: FileActions,
        table: Table,
        saver: GameSaver,
        seed: Callable[[], int],
        started: Callable[[], None],
    ) -> None:
        self._parent = parent
        self._document = document
        self._file_actions = file_actions
        self._table = table
        self._saver = saver
        self._seed = seed
        self._started = started
        self._listed = autosaves()
        self.opened_for_play: Scenario | None = None
        """The game's scenario, if it is in the editor only because the game was begun or opened."""

    def _begin(
        self,
        scenario: Scenario,
        sitting: Sitting,
        campaign: Progress | None,
        in_editor: bool = True,
        folder: Path | None = None,
    ) -> None:
        ruleset = ruleset_named(scenario.ruleset)
        # Whoever chose the dice of a match by file could rehearse it.
        seed = secrets.randbits(48) if sitting.kind == "file" else self._seed() or random.randrange(1, 1_000_000)
        game = wait_for(self._parent, "Setting up the game…", lambda _: Game(ruleset, scenario, seed))
        sitting = sitting.for_new_game()
        self._make_way(None if in_editor else scenario)
        self._saver.take_up(game.moves, sitting, None, folder)
        self._sit_down(game, sitting, campaign or random_chain(ruleset, scenario), proposing=sitting.bid is not None)

    def _make_way(self, scenario: Scenario | None) -> None:
        """Put away any game, and open the next one's scenario unless it is the open one."""
        if self._table.game:
            self._table.start(None)
        if scenario:
            self._document.open(scenario)
        self.opened_for_play = scenario

    def _sit_down(self, game: Game, sitting: Sitting, campaign: Progress | None, proposing: bool = False) -> None:
        self._table.start(game, sitting, campaign, proposing)
        self._started()

    def watch(self, game: Game, levels: Mapping[str, Level]) -> None:
        """Replay a finished game, as a test game."""
        sitting = Sitting(players=dict(levels))
        self._make_way(None)
        self._saver.take_up(game.moves, sitting, None, None)
        self._sit_down(game, sitting, None)
        self._table.replay(0)

    def playtest(self) -> None:
        self._file_actions.settle()
        self._begin(self._document.scenario, Sitting(players=self._table.sitting.players), None)

    def with_options(self, chosen: Scenario | Campaign | None = None) -> None:
        """With none chosen, the open scenario."""
        self._file_actions.settle()
        if isinstance(chosen, Campaign) and (found := list(campaign_problems(chosen, ruleset_named))):
            raise BadInput("\n".join(found))
        scenario, progress = (
            opening(chosen) if isinstance(chosen, Campaign) else (chosen or self._document.scenario, None)
        )
        for assistant in (one for one in ruleset_named(scenario.ruleset).assistants.values() if one.before_play):
            scenario = scenario.copy()
            context = replace(form_context(self._document), scenario=scenario.copy)
            run_assistant(self._parent, assistant, context, "Next").apply(scenario)
        options = choose_options(self._parent, self._document, scenario)
        folder = None
        if options.sitting.kind == "file":
            name = file_name(options.sitting.stem or scenario.about.title)
            folder = file_to_save(self._parent, WHERE_TO_SEND, name, GAMES, ".game.json").parent
        if chosen:
            self._file_actions.keep_work()
        self._begin(options.applied_to(scenario), options.sitting, progress, not chosen, folder)

    def new_game(self) -> None:
        """The scenario is not shown in the editor first, since that would give away the enemy's positions."""
        path = choose_scenario(self._parent, None if self._table.has_secrets else self._document.scenario)
        content = self._file_actions.read(path) if path else None
        if content is not None and not isinstance(content, Scenario | Campaign):
            raise BadInput(f"{path}: It is neither a scenario nor a campaign.")
        self.with_options(content)

    def tutorial(self) -> None:
        """A test game as the first side, against a weak player. Its triggers explain each step."""
        self._file_actions.settle()
        self._file_actions.keep_work()
        scenario = files.load_as(Scenario, examples()[TUTORIAL])
        players = {id: "weak" if place else "human" for place, id in enumerate(scenario.seats)}
        self._begin(scenario, Sitting().but(players=players), None, in_editor=False)

    def open_game(self) -> None:
        self._file_actions.open(file_to_open(self._parent, "Open a saved game", GAMES))

    def last_of_kind(self, kind: Kind) -> Autosave | None:
        """The latest automatic save of a kind of game."""
        return next((autosave for autosave in self._listed if autosave.summary.kind == kind), None)

    def resume_last(self, kind: Kind) -> None:
        self.latest_autosaves()
        if autosave := self.last_of_kind(kind):
            self._file_actions.open(autosave.path)

    def latest_autosaves(self) -> list[Autosave]:
        """All of them, once that of the game in hand is up to date."""
        self._saver.save_now()
        self.list_autosaves()
        return self._listed

    def list_autosaves(self) -> None:
        """Read the list again. The commands ask about it far too often to read it each time."""
        self._listed = autosaves()

    def resume(self, record: GameRecord, path: Path) -> None:
        """Play on from a file. A match by file goes on from the latest that this computer knows of it."""
        self._saver.save_now()
        own = autosave_at(path)
        # An automatic save is read again, since it may be that of the game in hand, which has only now been written.
        record, autosave, sent = (
            _Resumed(self._load(own), own, own.summary.sent) if own else self._checked(record, path)
        )
        ruleset = ruleset_named(record.scenario.ruleset)
        with errors_from(path):
            game = wait_for(self._parent, "Setting up the game…", lambda _: Game.resume(ruleset, record))
        self._make_way(record.scenario)
        self._saver.flush()
        folder = autosave.summary.folder if autosave else None
        self._saver.take_up(game.moves, record.sitting, autosave, folder if folder or own else path.resolve().parent)
        if sent:
            self._saver.note_sent(sent, record)
        self._sit_down(game, record.sitting, record.campaign)

    def _load(self, autosave: Autosave) -> GameRecord:
        return wait_for(self._parent, "Opening the game…", lambda _: files.load_as(GameRecord, autosave.path))

    def _checked(self, record: GameRecord, path: Path) -> _Resumed:
        """What to play on from, given a file that may have come from an opponent."""
        if record.sitting.kind != "file":
            return _Resumed(record)
        autosave = autosave_of_match(record.sitting.match)
        kept = self._load(autosave) if autosave else None
        with errors_from(path):
            seat = wait_for(self._parent, "Checking the file…", lambda _: check_turn_file(record, kept))
        if kept is None and any(move.seat == seat for move in record.moves):
            question = (
                f"This computer has no record of the match in {path.name}. Its orders keep to the rules, but Hexfront"
                " cannot tell whether yours are the ones that you gave."
            )
            ask(self._parent, "Open it unchecked?", question, "Open it")
        if autosave is None or kept is None or _progress(record) > _progress(kept):
            return _Resumed(record, autosave)
        if _progress(record) == _progress(kept):
            return _Resumed(kept, autosave)
        inform(self._parent, "An earlier file", f"The match has gone on since {path.name}. It opens where you left it.")
        return _Resumed(kept, autosave, autosave.summary.sent)

    @property
    def _battle_is_due(self) -> bool:
        game = self._table.game
        campaign = self._table.campaign
        return bool(game and campaign and game.outcome and not campaign.after(game.scenario, game.outcome).verdict)

    @property
    def has_next_battle(self) -> bool:
        return self._battle_is_due or self._next_battle_due() is not None

    def _next_battle_due(self) -> Autosave | None:
        return next((autosave for autosave in self._listed if autosave.summary.state == "next_battle"), None)

    def next_battle(self) -> None:
        if not self._battle_is_due and (autosave := self._next_battle_due()):
            self._file_actions.open(autosave.path)
        game = self._table.game
        campaign = self._table.campaign
        if game and campaign and self._battle_is_due:
            self._file_actions.keep_work()
            scenario, progress = wait_for(self._parent, "Setting up the next battle…", lambda _: sequel(game, campaign))
            seats = dict(zip(game.scenario.seats, scenario.seats, strict=False))
            sitting = self._table.sitting
            players, passwords = (
                {seats[id]: own for id, own in old.items() if id in seats}
                for old in (sitting.players, sitting.passwords)
            )
            self._saver.save_now()
            fought = self._saver.current_autosave()
            self._begin(
                scenario, sitting.but(players=players, passwords=passwords), progress, False, self._saver.folder
            )
            self._saver.save_now()
            if fought:
                fought.mark_finished()
            self.list_autosaves()
