"""Reading playtesters' saved games."""

import re
from collections.abc import Sequence
from pathlib import Path

from engine.balance.matchup import Matchup
from engine.balance.playtests import Playtest, read_playtest
from engine.disk.reading import errors_from
from engine.formats import files
from engine.model.limits import BadInput, failure_in_words
from engine.play.game import Game, GameRecord
from engine.play.ruleset import Ruleset
from studio.publish.drawing import Progress


def is_saved_game(path: Path) -> bool:
    """Whether a file is named as a saved game is. A mail program may have numbered it: `a.game (1).json`."""
    return re.search(r"\.game\b[^.]*\.json$", path.name, re.IGNORECASE) is not None


def read_playtests(paths: Sequence[Path], matchup: Matchup, progress: Progress) -> tuple[list[Playtest], list[str]]:
    """The playtests in some files, and what is wrong with each file that holds none."""
    playtests = []
    refusals = []
    for done, path in enumerate(paths):
        progress(done / len(paths))
        try:
            playtests.append(read_playtest(path.absolute(), matchup))
        except (BadInput, OSError) as failure:
            refusals.append(failure_in_words(failure))
    return playtests, refusals


def game_of(playtest: Playtest, ruleset: Ruleset) -> Game:
    """A playtest's whole game, to watch. Raises `BadInput` if its file has since been changed for another."""
    record = files.load_as(GameRecord, playtest.path)
    with errors_from(playtest.path):
        if record.outcome is None or record.seed != playtest.result.seed or record.scenario.ruleset != ruleset.id:
            raise BadInput("It now holds another game. Add it again.")
        return Game.resume(ruleset, record)
