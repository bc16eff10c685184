"""Judging a scenario's goals during a game, under any ruleset."""
