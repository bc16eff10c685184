"""Neutrals, national morale, separate peace and victory."""

from collections.abc import Iterator

from engine.model.words import half_up
from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.theater.mechanics import spotting, supply
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, TWENTIETHS_PER_POINT


def invadable(state: TheaterState, side: int) -> list[str]:
    return [id for id in state.members(NEUTRAL) if state.nations[id].invader == state.sides[side]]


def invade(state: TheaterState, side: int, country: str) -> Iterator[Event]:
    """It asks the other side for help at once, and brings that its units and hexes."""
    now = state.now
    before = state.territory(1 - side)
    state.owners[state.soil(country)] = now.alignments[country] = 1 - side
    state.close_borders()
    brought = [after - had for after, had in zip(state.territory(1 - side), before, strict=True)]
    now.homeland[1 - side] = [own + more for own, more in zip(now.homeland[1 - side], brought, strict=True)]
    joining = [division for division in state.divisions.values() if division.country == country]
    for division in joining:
        division.side = 1 - side
        division.mps = state.settings.movement.supplied
        division.settled = division.readiness >= state.settings.combat.static_readiness
    for division in (division for division in joining if division.state == "active"):
        state.spotted[side].add(division.id)
        spotting.look_around(state, division)
    yield state.headline("invasion", {"country": country, "side": state.sides[side], "irrevocable": True})


def causes(state: TheaterState, country: str) -> dict[str, float]:
    """What has changed a belligerent's morale since the start."""
    now = state.now
    rules = state.settings.politics
    side = state.now.alignments[country]
    gains = [held - home for held, home in zip(state.territory(side), now.homeland[side], strict=True)]
    broken = 0 if state.nations[country].immune else now.broken.get(country, 0)
    return {
        "Losses": -100 * broken / (state.sub_units[country] or 1),
        "Territory": int(gains[0] / rules.country_hexes) + int(gains[1] / rules.urban_hexes),
        "Key cities": -sum(
            city.morale for city in state.cities if city.country == country and state.owners[city.cell] == 1 - side
        ),
        "Allies and campaigns": -now.setbacks.get(country, 0),
    }


def _reckon(state: TheaterState) -> None:
    now = state.now
    for id in state.members(0) + state.members(1):
        morale = 0.0 if id in now.at_peace else max(state.nations[id].morale + sum(causes(state, id).values()), 0.0)
        now.morale[id] = round(morale, 6)


def _make_peace(state: TheaterState, country: str) -> Event:
    now = state.now
    now.at_peace.append(country)
    for division in (
        division for division in state.divisions.values() if division.country == country and division.state != "lost"
    ):
        state.lift(division)
        division.state = "withdrawn"
    for withdrawal in state.nations[country].withdrawals:
        if wing := state.wings.get(withdrawal.aircraft):
            wing.lose(wing.count * withdrawal.share // 100)
    for ally in state.members(now.alignments[country]):
        now.setbacks[ally] = now.setbacks.get(ally, 0) + state.settings.politics.desertion
    return state.headline("peace", {"country": country})


def take_stock(state: TheaterState) -> Iterator[Event]:
    now = state.now
    _reckon(state)
    broken = [id for id in state.members(0) + state.members(1) if not now.morale[id] and id not in now.at_peace]
    if leaving := [id for id in broken if state.dice.roll(100) <= state.nations[id].peace]:
        yield from [_make_peace(state, id) for id in leaving]
        _reckon(state)
        supply.trace(state)
    if fallen := {now.alignments[id] for id in leaving if state.nations[id].essential}:
        if len(fallen) > 1:
            state.end("Both alliances have collapsed.")
        else:
            state.end("An alliance has collapsed.", state.sides[1 - fallen.pop()])


def _average(state: TheaterState, side: int) -> int:
    members = state.members(side)
    return half_up(sum(state.now.morale[id] for id in members) / (len(members) or 1))


def scores(state: TheaterState) -> list[int]:
    """Each side's average morale, with any awards."""
    return [_average(state, side) + state.triggers.awards[state.sides[side]] for side in (0, 1)]


def bounds(state: TheaterState) -> tuple[int, int]:
    rules = state.settings.victory
    return (rules.long_lower, rules.long_upper) if state.settings.long_game else (rules.lower, rules.upper)


def level(state: TheaterState) -> int:
    first, second = scores(state)
    return first - second


def leader(state: TheaterState) -> str | None:
    lower, upper = bounds(state)
    return state.sides[1] if level(state) < lower else state.sides[0] if level(state) > upper else None


def outcome(state: TheaterState) -> Outcome:
    winner = state.winner(leader(state))
    return state.outcome(
        winner,
        "Victory" if winner else "Draw",
        losses=[lost // TWENTIETHS_PER_POINT for lost in state.now.lost],
        sources=[
            {"Average morale": _average(state, side), "Awards": state.triggers.awards[id]}
            for side, id in enumerate(state.sides)
        ],
        cause=f"{state.ending} The victory level is {level(state)}.",
    )
