"""The ways in which a game begins: as a test, with options, from a file, or as the next of a campaign."""

import random
import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from engine.disk.reading import errors_from
from engine.examples import TUTORIAL, examples
from engine.formats import files
from engine.formats.autosaves import Autosave, autosave_at, autosave_of_match, autosaves
from engine.formats.turn_files import check_turn_file
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.campaign.checks import campaign_problems
from engine.play.campaign.model import Campaign, Progress
from engine.play.campaign.progression import first_scenario, next_scenario, random_chain
from engine.play.game import Game, GameRecord
from engine.play.ruleset import Level
from engine.play.sitting import Kind, Sitting
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.document.file_actions import FileActions
from studio.document.openers import GAMES_TO_OPEN, GameFile
from studio.widgets.dialogs import ask, file_to_open, folder_to_use, inform, wait_for
from studio.workspaces.play.controller import PlayController
from studio.workspaces.play.game_options import choose_options
from studio.workspaces.play.game_saver import WHERE_TO_SEND, GameSaver, MatchProgress
from studio.workspaces.play.scenario_chooser import choose_scenario
from studio.workspaces.shared.assistants import run_assistant
from studio.workspaces.shared.records import form_context

_SECRET_SEED_BITS = 48
_SEED_LIMIT = 1_000_000
"""Any other seed is short enough to note down and type again."""


class _Resumption(NamedTuple):
    """What a saved game is played on from."""

    record: GameRecord
    autosave: Autosave | None = None
    sent: Path | None = None
    """The turn file in which it has gone to the next player, if it has."""


def _reseated(sitting: Sitting, old: Scenario, new: Scenario) -> Sitting:
    """A sitting for the next battle of a campaign. Each player keeps his place in the list of seats."""
    new_seat = dict(zip(old.seats, new.seats, strict=False))
    players = {new_seat[seat]: player for seat, player in sitting.players.items() if seat in new_seat}
    passwords = {new_seat[seat]: password for seat, password in sitting.passwords.items() if seat in new_seat}
    return sitting.but(players=players, passwords=passwords)


class GameStarter:
    """Begins games, and opens each one's scenario in the editor too. Any method may raise `Cancelled` or `BadInput`."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        file_actions: FileActions,
        controller: PlayController,
        saver: GameSaver,
        chosen_seed: Callable[[], int],
        started: Callable[[], None],
    ) -> None:
        """`chosen_seed` gives the seed that the player has typed, or 0 for none."""
        self._parent = parent
        self._document = document
        self._file_actions = file_actions
        self._controller = controller
        self._saver = saver
        self._chosen_seed = chosen_seed
        self._started = started
        self._autosaves = autosaves()
        self.opened_for_play: Scenario | None = None
        """The game's scenario, if it is in the editor only because the game was begun or opened."""

    def playtest(self) -> None:
        """Begin a test game of the open scenario, with the players that the Game panel shows."""
        self._file_actions.settle()
        sitting = Sitting(players=self._controller.seating.sitting.players)
        self._begin(self._document.scenario, sitting, is_in_editor=True)

    def new_game(self) -> None:
        """Ask what to play, and how. It is not shown in the editor first, as that would give away the enemy."""
        open_scenario = None if self._controller.seating.has_secrets else self._document.scenario
        path = choose_scenario(self._parent, open_scenario)
        content = self._file_actions.read(path) if path else None
        if content is not None and not isinstance(content, Scenario | Campaign):
            raise BadInput(f"{path}: It is neither a scenario nor a campaign.")
        self.with_options(content)

    def with_options(self, chosen: Scenario | Campaign | None = None) -> None:
        """Ask how a scenario or a campaign is to be played, and begin it. With none chosen, it is the open scenario."""
        self._file_actions.settle()
        campaign = None
        if isinstance(chosen, Campaign):
            if problems := list(campaign_problems(chosen, ruleset_named)):
                raise BadInput("\n".join(problems))
            scenario, campaign = first_scenario(chosen)
        else:
            scenario = chosen or self._document.scenario
        scenario = self._run_assistants(scenario)
        options = choose_options(self._parent, self._document, scenario)
        folder = None
        if options.sitting.kind == "file":
            folder = folder_to_use(self._parent, WHERE_TO_SEND)
        if chosen:
            self._file_actions.offer_to_save()
        scenario = options.applied_to(scenario)
        self._begin(scenario, options.sitting, is_in_editor=chosen is None, campaign=campaign, folder=folder)

    def _run_assistants(self, scenario: Scenario) -> Scenario:
        """The scenario as changed by any assistants that its rules run before play. The original is left alone."""
        for assistant in ruleset_named(scenario.ruleset).assistants.values():
            if assistant.before_play:
                scenario = scenario.copy()
                context = replace(form_context(self._document), scenario=scenario.copy)
                edit = run_assistant(self._parent, assistant, context, "Next")
                edit.apply(scenario)
        return scenario

    def tutorial(self) -> None:
        """Begin a test game as the first side, against a weak player. Its triggers explain each step."""
        self._file_actions.offer_to_save()
        scenario = files.load_as(Scenario, examples()[TUTORIAL])
        first_seat = next(iter(scenario.seats))
        players = {seat: "human" if seat == first_seat else "weak" for seat in scenario.seats}
        self._begin(scenario, Sitting().but(players=players), is_in_editor=False)

    def watch(self, game: Game, levels: Mapping[str, Level]) -> None:
        """Replay a finished game, as a test game."""
        sitting = Sitting(players=dict(levels))
        self._make_way(None)
        self._saver.begin(game.moves, sitting, None, None)
        self._start(game, sitting, None)
        self._controller.playback.replay(0)

    def _begin(
        self,
        scenario: Scenario,
        sitting: Sitting,
        is_in_editor: bool,
        campaign: Progress | None = None,
        folder: Path | None = None,
    ) -> None:
        """Begin a new game. `folder` is where the files of a match by file go."""
        ruleset = ruleset_named(scenario.ruleset)
        seed = self._seed_for(sitting)
        game = wait_for(self._parent, "Setting up the game…", lambda _: Game(ruleset, scenario, seed))
        sitting = sitting.for_new_game()
        self._make_way(None if is_in_editor else scenario)
        self._saver.begin(game.moves, sitting, None, folder, is_new=True)
        self._start(game, sitting, campaign or random_chain(ruleset, scenario), proposing=sitting.bid is not None)

    def _seed_for(self, sitting: Sitting) -> int:
        if sitting.kind == "file":
            # Whoever chose the dice of a match by file could rehearse it.
            return secrets.randbits(_SECRET_SEED_BITS)
        return self._chosen_seed() or random.randrange(1, _SEED_LIMIT)

    def _make_way(self, scenario: Scenario | None) -> None:
        """Put away any game, and open the next one's scenario in the editor. None means that it is open already."""
        if self._controller.history.game:
            self._controller.put_away()
        if scenario:
            self._document.open(scenario)
        self.opened_for_play = scenario

    def _start(self, game: Game, sitting: Sitting, campaign: Progress | None, proposing: bool = False) -> None:
        self._controller.start(game, sitting, campaign, proposing)
        self._started()

    def list_autosaves(self) -> None:
        """Read the list of automatic saves again. The commands ask about it far too often to read it each time."""
        self._autosaves = autosaves()

    def latest_autosaves(self) -> list[Autosave]:
        """Every automatic save, once that of the game in hand is up to date."""
        self._saver.save_now()
        self.list_autosaves()
        return self._autosaves

    def last_of_kind(self, kind: Kind) -> Autosave | None:
        """The latest automatic save of a kind of game."""
        return next((autosave for autosave in self._autosaves if autosave.summary.kind == kind), None)

    def resume_last(self, kind: Kind) -> None:
        self.latest_autosaves()
        if autosave := self.last_of_kind(kind):
            self._file_actions.open(autosave.path)

    def open_game(self) -> None:
        self._file_actions.open(file_to_open(self._parent, "Open a saved game", GAMES_TO_OPEN))

    def resume(self, file: GameFile) -> None:
        """Play on from a file. A match by file goes on from the latest that this computer knows of it."""
        self._saver.save_now()
        opened_autosave = autosave_at(file.path)
        if opened_autosave:
            # It is read again, since it may be that of the game in hand, which has only now been written.
            resumption = _Resumption(self._load(opened_autosave), opened_autosave, opened_autosave.summary.sent)
        else:
            resumption = self._check(file)
        record, autosave, sent = resumption
        ruleset = ruleset_named(record.scenario.ruleset)
        with errors_from(file.path):
            game = wait_for(self._parent, "Setting up the game…", lambda _: Game.resume(ruleset, record))
        self._make_way(record.scenario)
        self._saver.flush()
        folder = autosave.summary.folder if autosave else None
        if folder is None and not opened_autosave:
            folder = file.path.resolve().parent
        self._saver.begin(game.moves, record.sitting, autosave, folder)
        if sent:
            self._saver.note_sent(sent, record)
        self._start(game, record.sitting, record.campaign)

    def _load(self, autosave: Autosave) -> GameRecord:
        return wait_for(self._parent, "Opening the game…", lambda _: files.load_as(GameRecord, autosave.path))

    def _check(self, file: GameFile) -> _Resumption:
        """What to play on from, given a file that may have come from an opponent."""
        record = file.record
        name = file.path.name
        if record.sitting.kind != "file":
            return _Resumption(record)
        autosave = autosave_of_match(record.sitting.match)
        kept = self._load(autosave) if autosave else None
        with errors_from(file.path):
            seat = wait_for(self._parent, "Checking the file…", lambda _: check_turn_file(record, kept))
        if kept is None and any(move.seat == seat for move in record.moves):
            question = (
                f"This computer has no record of the match in {name}. Its orders keep to the rules, but Hexfront"
                " cannot tell whether yours are the ones that you gave."
            )
            ask(self._parent, "Open it unchecked?", question, "Open it")
        if autosave is None or kept is None or MatchProgress.of(record) > MatchProgress.of(kept):
            return _Resumption(record, autosave)
        if MatchProgress.of(record) == MatchProgress.of(kept):
            if autosave.summary.sent:
                question = (
                    f"{name} is the file that this computer wrote for the other player, and not his reply."
                    " Open it only if he plays here too."
                )
                ask(self._parent, "Your own file", question, "He plays here")
            return _Resumption(kept, autosave)
        inform(self._parent, "An earlier file", f"The match has gone on since {name}. It opens where you left it.")
        return _Resumption(kept, autosave, autosave.summary.sent)

    @property
    def has_next_battle(self) -> bool:
        """Whether a campaign is waiting for its next battle, here or in an automatic save."""
        return self._campaign_goes_on() or self._autosave_between_battles() is not None

    def _campaign_goes_on(self) -> bool:
        """Whether the game in hand is over, and its campaign is not."""
        game = self._controller.history.game
        campaign = self._controller.campaign
        if game is None or campaign is None or game.outcome is None:
            return False
        return not campaign.after(game.scenario, game.outcome).verdict

    def _autosave_between_battles(self) -> Autosave | None:
        return next((autosave for autosave in self._autosaves if autosave.summary.state == "next_battle"), None)

    def next_battle(self) -> None:
        """Go on with the campaign in hand, or else with the latest that is waiting for its next battle."""
        if not self._campaign_goes_on() and (autosave := self._autosave_between_battles()):
            self._file_actions.open(autosave.path)
        game = self._controller.history.game
        campaign = self._controller.campaign
        if game is None or campaign is None or not self._campaign_goes_on():
            return
        self._file_actions.offer_to_save()
        scenario, progress = wait_for(
            self._parent, "Setting up the next battle…", lambda _: next_scenario(game, campaign)
        )
        sitting = _reseated(self._controller.seating.sitting, game.scenario, scenario)
        self._saver.save_now()
        last_battle = self._saver.current_autosave()
        self._begin(scenario, sitting, is_in_editor=False, campaign=progress, folder=self._saver.folder)
        # The last battle's save keeps the campaign until the new one is safely on disk.
        self._saver.save_now()
        if last_battle:
            last_battle.mark_finished()
        self.list_autosaves()
