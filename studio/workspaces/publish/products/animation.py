"""Publishing a game as an animation."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.model.fields import number
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.game import Game, seat_levels
from engine.play.ruleset import DEFAULT_LEVEL, Ruleset
from studio.document.document import Document
from studio.publish.animation import AnimationOptions, GameAnimation
from studio.publish.drawing import Progress
from studio.workspaces.publish.products.base import Product, Proof, Work


class _AnimationChoices(AnimationOptions):
    seed: int = number(1, "Seed", 1, 999_999_999, "For the computer's own game.")


def _computer_game(ruleset: Ruleset, scenario: Scenario, seed: int, progress: Progress) -> Game:
    """A whole game between the usual computer players."""
    game = Game(ruleset, scenario, seed)
    levels = seat_levels(scenario, [DEFAULT_LEVEL, DEFAULT_LEVEL])
    while game.decision:
        progress(0)  # Its length is unknown, but this lets it be cancelled.
        game.apply(game.computer_order(levels[game.decision.seat]))
    return game


class AnimationProduct(Product):
    """A GIF of the game in Play, or of one that the computer plays for the purpose."""

    id = "animation"
    title = "Animation"
    verb = "Export the game as a GIF…"
    icon_name = "movie-open-outline"
    about = "The test game or finished match that is in Play. If there is none, the computer plays one."
    kind = "Animations"
    suffixes = (".gif",)
    choices = _AnimationChoices

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(document, window)
        self._computer_games: dict[int, Game] = {}
        """The latest one, by its seed, so that it is not played again for every frame that is previewed."""

    def follow_scenario(self) -> None:
        # A new dict, since work on the old scenario may yet add its game to the old one.
        self._computer_games = {}

    def _filming(self, scenario: Scenario) -> Work[GameAnimation]:
        options = _AnimationChoices(**self.form.value)
        ruleset = self.document.ruleset
        computer_games = self._computer_games
        played = self.document.played()
        # A copy, since the game in Play may go on meanwhile.
        played_copy = played.rewound_to(len(played.moves)) if played else None

        def work(progress: Progress) -> GameAnimation:
            game = played_copy or computer_games.get(options.seed)
            if game is None:
                game = _computer_game(ruleset, scenario, options.seed, progress)
                computer_games.clear()
                computer_games[options.seed] = game
            return GameAnimation(game, options, progress)

        return work

    def proof(self, scenario: Scenario, page: int) -> Work[Proof]:
        make_film = self._filming(scenario)
        which_game = "the game in Play" if self.document.played() else "the computer's game"

        def work(progress: Progress) -> Proof:
            film = make_film(progress)
            frames = len(film.moments)
            image = film.frame(min(page, frames - 1))
            return Proof(image, f"{counted(frames, 'frame')} of {which_game}.", ["Frame"] * frames)

        return work

    def export(self, scenario: Scenario, path: Path) -> Work[str]:
        make_film = self._filming(scenario)

        def work(progress: Progress) -> str:
            film = make_film(progress)
            film.save(path, progress)
            return f"{counted(len(film.moments), 'frame')}."

        return work
