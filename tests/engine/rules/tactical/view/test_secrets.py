"""What the tactical rules keep from a seat."""

import pytest

from engine.grid.hexes import Hex
from engine.play.undo import undo_refusal
from engine.rules.tactical.schema.orders import Move
from tests.support.arena import Arena, next_turn

fault = pytest.mark.fault


@fault("K8")
def test_a_match_allows_no_undo_of_a_move_that_shows_empty_ground():
    (arena := Arena()).across("woods", 5)
    scout, idler = arena.add("blue", 4), arena.add("blue", 1)
    game = arena.start()
    game.apply(Move(unit=idler, to=Hex(2, 0)))
    assert undo_refusal(game, 0, strict=True) is None
    game.apply(Move(unit=scout, to=Hex(2, 5)))
    assert "sighting" in undo_refusal(game, 1, strict=True)
    assert undo_refusal(game, 1, strict=False) is None


@fault("K9")
def test_kills_that_a_side_did_not_see_are_not_in_its_score_until_the_game_is_over():
    (arena := Arena()).air("blue"), arena.across("woods", 5)
    arena.scenario.about = arena.scenario.about.but(turns=4)
    arena.add("blue", 1), [arena.add("red", 20, pieces=20, col=col) for col in range(4)]
    game = next(game for game in map(next_turn, arena.trials()) if game.view(None).scores["blue"])
    assert (game.view("blue").scores["blue"], game.view("red").scores) == (0, game.view(None).scores)
    game.auto_play({"blue": "weak", "red": "weak"})
    assert game.view("blue").scores == game.outcome.scores
