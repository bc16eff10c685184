"""One combat: artillery, ground fire, and then elimination, retreat and advance."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from engine.model.fields import Data
from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.mechanics import losses, spotting, weather
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division

_RATIO_PER_KILL = 20


class Party(NamedTuple):
    """One side of a combat."""

    units: list[Division]
    attacking: bool
    surprise: float = 1
    """What multiplies its lethalities and close support."""


def ratio(firing: float, survivability: float, scale: int, least: int = 0) -> int:
    """The percentage of the target's equipment that must test for loss."""
    return min(max(half_up(scale * firing / survivability) if survivability else 100 * bool(firing), least), 100)


def supporters(state: TheaterState, units: list[Division], cell: int, busy: Collection[Division]) -> list[Division]:
    corps = {division.corps: state.corps[division.corps].support_range for division in units}
    near = (
        division
        for at in state.terrain.within(cell, max(corps.values()))[0].tolist()
        for division in state.stacks.get(at, ())
        if division.corps in corps and division.kind.supports and division.side == units[0].side
    )
    return [
        division
        for division in near
        if division not in units
        and division not in busy
        and state.terrain.distance(division.cell, cell) <= corps[division.corps]
    ]


def artillery(state: TheaterState, party: Party, cell: int, busy: Collection[Division]) -> float:
    gas = weather.chemistry(state).artillery / 100
    lent = state.settings.combat.support / 100
    values = [(division, strength(state, division).artillery * party.surprise) for division in party.units]
    for division in supporters(state, party.units, cell, busy):
        own = strength(state, division, static=False)
        values.append((division, (own.artillery + own.lethality) * lent))
    guns = sum(value * (gas if state.nations[division.country].chemical else 1) for division, value in values)
    return guns + state.now.support[party.units[0].side] * party.surprise


def lethality(state: TheaterState, division: Division, attacking: bool) -> float:
    wading = attacking and division.state == "active" and state.terrain.river[division.cell]
    own = strength(state, division, static=False if attacking else None).lethality
    return own * state.settings.combat.river / 100 if wading else own


def _exchange(
    state: TheaterState, parties: tuple[Party, Party], values: list[float], scale: int, least: int
) -> tuple[list[int], list[int]]:
    """Both sides fire at once. It gives the ratio that each suffers, and the items that it loses."""
    targets = [sum(strength(state, division).survivability for division in party.units) for party in parties]
    ratios = [ratio(values[1 - place], targets[place], scale, least) for place in (0, 1)]
    return ratios, [
        sum(losses.inflict_losses(state, division, ratios[place]) for division in parties[place].units)
        for place in (0, 1)
    ]


def _retreat(state: TheaterState, division: Division) -> Iterator[Event]:
    side = division.side
    start = division.cell
    rules = state.settings.combat
    ways = zip(state.grid.compass, state.terrain.around(start), strict=True)
    allowed = (cell for point, cell in ways if point in state.alliances[side].retreats and cell >= 0)
    division.plot = ()
    if cells := [cell for cell in allowed if state.owners[cell] == side and state.has_room(cell)]:
        state.put(division, state.dice.pick(cells))
        spotting.look_around(state, division)
        yield spotting.moving(state, "retreat", division, [start, division.cell], 0, {})
    else:
        division.tire(rules.trapped_fatigue)
        facts = {"unit": division.id, "items": losses.forfeit(state, division, rules.trapped)}
        shown = {"unit": division.id, "guise": division.country} if state.settings.limited_intelligence else facts
        yield state.private("trapped", facts, to=state.audience(side), others_see=shown)
        yield from losses.remove_destroyed(state, [division])


def _as_seen(parties: tuple[Party, Party], facts: Data, own: int | None) -> Data:
    """A combat as one party, or with None neither, knows it: its own figures, and the ratios of the ground fire."""
    shown = dict(facts)
    for key in "artillery", "artillery_ratios", "lethality", "items":
        shown[key] = [figure if place == own else None for place, figure in enumerate(facts[key])]
    for place, role in enumerate(("attackers", "defenders")):
        if place != own:
            shown[role] = [None] * len(facts[role])
    if own != 0:
        shown["guise"] = parties[0].units[0].country
    if own != 1:
        # The size of the explosion must not tell how much the defender lost.
        shown["kills"] = -(-facts["ratios"][1] // _RATIO_PER_KILL)
    return shown


def _veils(state: TheaterState, parties: tuple[Party, Party], facts: Data) -> dict[str, Data | None]:
    if not state.settings.limited_intelligence:
        return {}
    places = {seat: place for place, party in enumerate(parties) for seat in state.side_seats[party.units[0].side]}
    return {seat: _as_seen(parties, facts, places.get(seat)) for seat in state.scenario.seats}


def fight(state: TheaterState, attack: Party, cell: int, busy: Collection[Division]) -> Iterator[Event]:
    """Up to the retreats. The `busy` units have attacks of their own, and so lend no support."""
    rules = state.settings.combat
    defence = Party(list(state.stacks[cell]), False)
    parties = (attack, defence)
    side = attack.units[0].side
    state.now.attacks[side] += 1
    state.chronicle.engage(attack.units, defence.units)
    assault = any(division.static for division in defence.units)
    guns = [artillery(state, party, cell, busy) for party in parties]
    shelled, first_losses = _exchange(state, parties, guns, rules.artillery_ratio, 0)
    fire = [
        sum(lethality(state, division, party.attacking) for division in party.units) * party.surprise
        for party in parties
    ]
    ratios, second_losses = _exchange(state, parties, fire, rules.ground_ratio, rules.least_ratio)
    for party, suffered in zip(parties, ratios, strict=True):
        for division in party.units:
            division.tire(rules.fatigue + suffered * rules.shock // 100 + weather.chemistry(state).fatigue)
    fleeing = [division for division in defence.units if division.living and state.dice.roll(100) <= ratios[1]]
    items = [first + second for first, second in zip(first_losses, second_losses, strict=True)]
    origin = attack.units[0].cell if attack.units[0].state == "active" else cell
    facts = {
        "at": state.coordinates(cell), "origin": state.coordinates(origin), "assault": assault,
        "attackers": [division.id for division in attack.units],
        "defenders": [division.id for division in defence.units],
        "artillery": [round(one, 1) for one in guns], "artillery_ratios": shelled,
        "lethality": [round(one, 1) for one in fire], "ratios": ratios, "items": items, "kills": -(-items[1] // 50),
        "holding": sum(bool(division.living) for division in defence.units) - len(fleeing),
    }  # fmt: skip
    yield state.by_seat("combat", facts, _veils(state, parties, facts))
    yield from losses.remove_destroyed(state, attack.units + defence.units)
    for division in fleeing:
        yield from _retreat(state, division)
