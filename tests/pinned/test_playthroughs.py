import pytest

from tests.pinned.playthroughs import RULESETS, path_of, playthrough, variants


@pytest.mark.parametrize(("name", "variant"), [(name, variant) for name in RULESETS for variant in variants(name)])
def test_a_game_plays_as_it_was_pinned(name, variant):
    assert playthrough(name, variant) == path_of(name, variant).read_text("utf-8")
