"""The ways in which a game begins: as a test, with options, from a file, or as the next of a campaign."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.disk.names import file_name
from engine.disk.reading import blaming
from engine.examples import TUTORIAL, examples
from engine.formats import files
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.campaign import Campaign, Progress
from engine.play.game import Game, GameRecord
from engine.play.ruleset import Level
from engine.play.sequels import flaws, opening, random_chain, sequel
from engine.play.sitting import Kind, Sitting
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.document.filing import Filing
from studio.widgets.dialogs import file_to_open, file_to_save, wait_for
from studio.workspaces.play.choosing import choose_options, choose_scenario
from studio.workspaces.play.keeping import GAMES, Keeper, autosave_path, saved_campaign
from studio.workspaces.play.table import Table
from studio.workspaces.shared.assistants import consult
from studio.workspaces.shared.records import form_context


class Starter:
    """The scenario of a game is always opened in the editor too. Each method may raise `Cancelled` or `BadInput`."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        filing: Filing,
        table: Table,
        keeper: Keeper,
        seed: Callable[[], int],
        started: Callable[[], None],
    ) -> None:
        self._parent, self._document, self._filing, self._table = parent, document, filing, table
        self._keeper, self._seed, self._started = keeper, seed, started

    def _begin(self, scenario: Scenario, sitting: Sitting, campaign: Progress | None, in_editor: bool = True) -> None:
        ruleset, seed = ruleset_named(scenario.ruleset), self._seed() or random.randrange(1, 1_000_000)
        game = wait_for(self._parent, "Setting up the game…", lambda _: Game(ruleset, scenario, seed))
        if not in_editor:
            self._document.open(scenario)
        self._sit_down(game, sitting, campaign or random_chain(ruleset, scenario), proposing=sitting.bid is not None)

    def _sit_down(self, game: Game, sitting: Sitting, campaign: Progress | None, proposing: bool = False) -> None:
        self._table.start(game, sitting, campaign, proposing)
        self._started()

    def watch(self, game: Game, levels: Mapping[str, Level]) -> None:
        """Replay a finished game, as a test game."""
        self._sit_down(game, Sitting(players=dict(levels)), None)
        self._table.replay(0)

    def playtest(self) -> None:
        self._filing.settle()
        self._begin(self._document.scenario, Sitting(players=self._table.sitting.players), None)

    def with_options(self, chosen: Scenario | Campaign | None = None) -> None:
        """With none chosen, the open scenario."""
        self._filing.settle()
        if isinstance(chosen, Campaign) and (found := list(flaws(chosen, ruleset_named))):
            raise BadInput("\n".join(found))
        scenario, progress = (
            opening(chosen) if isinstance(chosen, Campaign) else (chosen or self._document.scenario, None)
        )
        for assistant in (one for one in ruleset_named(scenario.ruleset).assistants.values() if one.before_play):
            scenario = scenario.copy()
            context = replace(form_context(self._document), scenario=scenario.copy)
            consult(self._parent, assistant, context, "Next").apply(scenario)
        options = choose_options(self._parent, self._document, scenario)
        self._keeper.confirm_replacing(options.sitting.kind)
        if options.sitting.kind == "file":
            title, name = (
                "Where should the turns' files go?",
                file_name(options.sitting.stem or scenario.about.title),
            )
            self._keeper.folder = file_to_save(self._parent, title, name, GAMES, ".game.json").parent
        if chosen:
            self._filing.keep_work()
        self._begin(options.applied_to(scenario), options.sitting, progress, not chosen)

    def new_game(self) -> None:
        """The scenario is not shown in the editor first, since that would give away the enemy's positions."""
        path = choose_scenario(self._parent, self._document)
        content = self._filing.read(path)[0] if path else None
        if content is not None and not isinstance(content, Scenario | Campaign):
            raise BadInput(f"{path}: It is neither a scenario nor a campaign.")
        self.with_options(content)

    def tutorial(self) -> None:
        """A test game as the first side, against a weak player. Its triggers explain each step."""
        self._filing.settle()
        self._filing.keep_work()
        scenario = files.load_as(Scenario, examples()[TUTORIAL])
        players = {id: "weak" if place else "human" for place, id in enumerate(scenario.seats)}
        self._begin(scenario, Sitting().but(players=players), None, in_editor=False)

    def open_game(self) -> None:
        self._filing.open(file_to_open(self._parent, "Open a saved game", GAMES))

    def resume_autosave(self, kind: Kind) -> None:
        self._keeper.flush()
        self._filing.open(autosave_path(kind))

    def resume(self, record: GameRecord, path: Path) -> None:
        with blaming(path):
            game = wait_for(
                self._parent,
                "Setting up the game…",
                lambda _: Game.resume(ruleset_named(record.scenario.ruleset), record),
            )
        if path != autosave_path(record.sitting.kind):
            self._keeper.confirm_replacing(record.sitting.kind)
        self._document.open(record.scenario)
        self._keeper.folder = path.parent
        self._sit_down(game, record.sitting, record.campaign)

    @property
    def _battle_is_due(self) -> bool:
        game, campaign = self._table.game, self._table.campaign
        return bool(game and campaign and game.outcome and not campaign.after(game.scenario, game.outcome).verdict)

    @property
    def has_next_battle(self) -> bool:
        return self._battle_is_due or saved_campaign() == "next"

    def next_battle(self) -> None:
        if not self._battle_is_due:
            self.resume_autosave("match")
        game, campaign = self._table.game, self._table.campaign
        if game and campaign and self._battle_is_due:
            self._filing.keep_work()
            scenario, progress = wait_for(self._parent, "Setting up the next battle…", lambda _: sequel(game, campaign))
            seats = dict(zip(game.scenario.seats, scenario.seats, strict=False))
            sitting = self._table.sitting
            players, passwords = (
                {seats[id]: own for id, own in old.items() if id in seats}
                for old in (sitting.players, sitting.passwords)
            )
            self._begin(
                scenario, sitting.but(players=players, passwords=passwords, watched={}), progress, in_editor=False
            )
