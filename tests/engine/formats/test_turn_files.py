"""What a turn file may not change."""

from dataclasses import replace

import pytest

from engine.formats.turn_files import check_turn_file
from engine.model.limits import BadInput
from engine.play.campaign.model import CarriedFormation, Progress
from engine.play.game import Game
from engine.rules.registry import ruleset_named
from tests.support.matches import duel


def test_a_turn_file_may_not_change_the_account_of_the_veterans():
    progress = Progress(100, carried=(CarriedFormation(side=0, title="Guards"),))
    kept = replace(Game(ruleset_named("tactical"), duel(), 1).record(), campaign=progress)
    check_turn_file(kept, kept)
    with pytest.raises(BadInput, match="Its campaign has been changed"):
        check_turn_file(replace(kept, campaign=replace(progress, carried=())), kept)
