"""Scores, the victory level and the outcome."""

from engine.model.words import half_up
from engine.play.referee import Outcome
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import (
    SIDES,
    TWENTIETHS_PER_POINT,
)


def _average_morale(state: TheaterState, side: int) -> int:
    members = state.members(side)
    return half_up(sum(state.now.morale[country] for country in members) / (len(members) or 1))


def _sources(state: TheaterState, side: int) -> dict[str, int]:
    """A side's score, by where it comes from."""
    sources = {"Average morale": _average_morale(state, side), "Awards": state.triggers.awards[state.sides[side]]}
    if state.objectives:
        held = [objective for objective in state.objectives.values() if state.holder(objective) == side]
        sources["Objectives"] = sum(state.worth(objective, side) for objective in held)
    return sources


def scores(state: TheaterState) -> list[int]:
    """Each side's average morale, with any awards and the value of its objectives."""
    return [sum(_sources(state, side).values()) for side in SIDES]


def draw_bounds(state: TheaterState) -> tuple[int, int]:
    """The lowest and the highest victory level that is a draw."""
    rules = state.settings.victory
    if state.settings.long_game:
        return rules.long_lower, rules.long_upper
    return rules.lower, rules.upper


def level(state: TheaterState) -> int:
    """The victory level: the first side's score less the second's."""
    first, second = scores(state)
    return first - second


def leader(state: TheaterState) -> str | None:
    """The side that would win at the present victory level, or None for a draw."""
    first, second = state.sides
    lower, upper = draw_bounds(state)
    if level(state) < lower:
        return second
    if level(state) > upper:
        return first
    return None


def outcome(state: TheaterState) -> Outcome:
    winner = state.winner(leader(state))
    return state.outcome(
        winner,
        "Victory" if winner else "Draw",
        losses=[lost // TWENTIETHS_PER_POINT for lost in state.now.value_lost],
        sources=[_sources(state, side) for side in SIDES],
        cause=f"{state.ending} The victory level is {level(state)}.",
    )
