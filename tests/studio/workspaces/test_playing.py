from engine.formats import files
from engine.grid.hexes import Hex
from engine.play.game import divergence
from tests.support.arena import Arena, kit, of_kind, weapon, where
from tests.support.driver import words_in
from tests.support.makers import battle, blank, saved


def as_blue(studio):
    arena = Arena(rows=12, lighting="night")
    arena.formation("red", "red", control=1)
    arena.add("blue", 2, kit(weapon(soft=1)), pieces=3), arena.add("red", 4, pieces=20), arena.add("red", 11, pieces=2)
    studio.open(arena.scenario)
    studio.press("Play")
    studio.choose(studio.play.seats.boxes["blue"], "You")
    studio.keys("F5")
    return studio.play.table.game


def test_a_designer_moves_and_fires_one_side_against_the_computer(studio):
    game = as_blue(studio)
    studio.drag((2, 2))
    studio.hover((2, 3))
    assert studio.canvas.tool.caption(studio.canvas.pointer) == "Move 1 hex for 3 of 12 points"
    studio.drag((2, 3))
    assert where(game, "u0") == (2, 3)
    studio.hover((2, 4))
    assert "chance of a kill" in studio.canvas.tool.caption(studio.canvas.pointer)
    studio.drag((2, 4))
    assert len(of_kind(game.events, "fire")) == 1
    assert "5 of 12 points left" in words_in(studio.play)
    assert not studio.play.decisions.buttons["Mount"].isEnabled()
    studio.press("End turn")
    studio.wait(lambda: "Turn 2" in studio.play.turn.text() and studio.play.decisions.isVisible())
    assert {move.seat for move in game.moves} == {"blue", "red"}


def test_an_unseen_enemy_is_neither_drawn_nor_described(studio):
    as_blue(studio)
    for at, known in ((2, 4), "u1"), ((2, 11), ""):
        studio.drag(at)
        assert studio.play.unit_name.text() == known
        assert studio.canvas.tool.caption(studio.canvas.pointer) == known


def test_editing_and_playing_in_a_loop_never_changes_the_design(studio, tmp_path):
    studio.open(battle(turns=2))
    studio.press("Play")
    studio.choose(studio.play.pace, "Instant")
    for row in range(2):
        studio.keys("Ctrl+1")
        studio.drag(Hex(10, row))
        design = saved(studio.document.scenario)
        studio.keys("F5")
        studio.wait(studio.play.result.isVisible)
        assert saved(studio.document.scenario) == saved(studio.play.table.game.scenario) == design
    studio.name_file(tmp_path / "a")
    studio.menu("File", "Save the game")
    assert divergence(studio.document.ruleset, files.load(tmp_path / "a.game.json")) is None


def test_a_game_can_be_paused_stepped_and_taken_over(studio):
    studio.open(battle())
    studio.keys("F5")
    studio.press("Pause")
    game, lines = studio.play.table.game, studio.play.log.count()
    studio.press("Step")
    studio.wait(lambda: studio.play.log.count() > lines)
    studio.choose(studio.play.seats.boxes[game.decision.seat], "You")
    studio.keys("N")
    assert studio.play.ordering.unit in game.scenario.units
    studio.press("End turn")
    studio.wait(lambda: game.view(None).turn == 2)


def test_an_unfinished_scenario_will_not_start_and_says_why(studio):
    studio.open(blank())
    studio.answer("OK", saying="Blue has no units")
    studio.keys("F5")
    assert studio.workspace is studio.map
