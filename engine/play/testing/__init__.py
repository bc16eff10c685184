"""The conformance suite: what every ruleset must do. `docs/rulesets.md` shows how to run it on your own."""

from collections.abc import Callable

from engine.play.testing import playing, secrecy
from engine.play.testing.case import Case

CHECKS: tuple[Callable[[Case], None], ...] = (
    playing.computer_play_ends_in_an_outcome_that_can_be_told,
    playing.a_seed_decides_the_game_and_the_scenario_is_left_alone,
    playing.an_illegal_order_gives_its_reason_and_changes_nothing,
    playing.any_order_that_is_not_refused_can_be_carried_out,
    playing.saving_and_resuming_at_every_point_gives_the_same_ending,
    playing.a_game_can_be_taken_back_to_any_move,
    playing.illegal_data_is_reported_or_plays_but_never_crashes,
    secrecy.changing_what_is_hidden_changes_nothing_that_is_shown,
    secrecy.an_order_that_a_match_lets_a_player_undo_has_told_him_nothing,
)
"""Each takes a `Case`, and raises `AssertionError` if its ruleset falls short."""

__all__ = ["CHECKS", "Case"]
