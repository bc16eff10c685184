import pytest

import engine


def test_the_public_names_are_few():
    assert sorted(engine.__all__) == ["BadInput", "Editor", "auto_play", "check", "load", "play_batch", "save", "start"]


def test_a_script_can_load_edit_check_save_and_play(tmp_path):
    scenario = engine.load("example:sorelle-crossing")
    editor = engine.Editor(scenario)
    editor.paint("woods", [(10, 10), (11, 10)])
    editor.place("u1", None)
    assert [problem.severity for problem in engine.check(scenario)] == ["error"]
    editor.undo()
    engine.save(scenario, tmp_path / "wooded.scenario.json")
    outcome = engine.auto_play(engine.load(tmp_path / "wooded.scenario.json"), seed=3, ai=("strong", "weak"))
    assert outcome == engine.auto_play(scenario, 3, ("strong", "weak"))
    assert sum(outcome.losses.values()) > 0
    with pytest.raises(engine.BadInput, match="“lava” is not"):
        editor.paint("lava", [(1, 1)])
