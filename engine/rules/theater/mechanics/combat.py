"""One combat: artillery, ground fire, and then elimination and retreat."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, TypeVar

from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater.mechanics import leaders, losses, mines, spotting, weather
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.schema.events import CombatFacts, TrappedFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division

_ATTACK = 0
_DEFENCE = 1
"""The places of the two parties in every pair of figures."""
_ITEMS_PER_EXPLOSION = 50
_RATIO_PER_EXPLOSION = 20

Figure = TypeVar("Figure")


class Party(NamedTuple):
    """One side of a combat."""

    units: list[Division]
    attacking: bool
    surprise: float = 1
    """What multiplies its lethalities and close support."""

    @property
    def side(self) -> int:
        return self.units[0].side


class _Exchange(NamedTuple):
    """One step of a combat, with a figure for each party."""

    ratios: list[int]
    """The ratio that it suffered."""
    items_lost: list[int]


def ratio(firing: float, survivability: float, scale: int, least: int = 0) -> int:
    """The percentage of the target's equipment that must test for loss. `scale` is that at even strengths."""
    if not survivability:
        return 100 if firing else least
    return min(max(half_up(scale * firing / survivability), least), 100)


def _supporters(state: TheaterState, party: Party, cell: int, busy: Collection[Division]) -> Iterator[Division]:
    """The headquarters and artillery of a party's corps that are in range of a combat, and free to fire into it."""
    ranges = {division.corps: state.corps[division.corps].support_range for division in party.units}
    cells, distances = state.terrain.within(cell, max(ranges.values()))
    for near, distance in zip(cells.tolist(), distances.tolist(), strict=True):
        for division in state.stacks.at(near):
            if division.corps not in ranges or not division.kind.supports or division.side != party.side:
                continue
            if distance <= ranges[division.corps] and division not in party.units and division not in busy:
                yield division


def _artillery(state: TheaterState, party: Party, cell: int, busy: Collection[Division]) -> float:
    """A party's own guns, those lent by its supporters, and its close air support. Firing ends any hiding."""
    chemical_factor = weather.chemistry(state).artillery / 100
    share_lent = state.settings.combat.support / 100

    def with_chemicals(division: Division, guns: float) -> float:
        return guns * chemical_factor if state.nations[division.country].chemical else guns

    values = [
        with_chemicals(division, strength(state, division).artillery * party.surprise) for division in party.units
    ]
    for supporter in _supporters(state, party, cell, busy):
        supporter.reveal()
        mobile = strength(state, supporter, static=False)
        values.append(with_chemicals(supporter, (mobile.artillery + mobile.lethality) * share_lent))
    return sum(values) + state.now.support[party.side] * party.surprise


def _unit_lethality(state: TheaterState, division: Division, attacking: bool) -> float:
    if not attacking:
        return strength(state, division).lethality
    lethality = strength(state, division, static=False).lethality * (state.going.attack / 100)
    # A unit that is landing is not yet in any hex.
    if division.status == "active" and state.rivers[division.cell]:
        return lethality * state.settings.combat.river / 100
    return lethality


def _lethality(state: TheaterState, party: Party) -> float:
    return sum(_unit_lethality(state, division, party.attacking) for division in party.units) * party.surprise


def _exchange(state: TheaterState, parties: Sequence[Party], fire: list[float], scale: int, least: int) -> _Exchange:
    """Have both parties fire at once, so that both ratios are found before either loses anything."""
    ratios = []
    for party, incoming in zip(parties, reversed(fire), strict=True):
        survivability = sum(strength(state, division).survivability for division in party.units)
        ratios.append(ratio(incoming, survivability, scale, least))
    items_lost = [
        sum(losses.inflict_losses(state, division, suffered) for division in party.units)
        for party, suffered in zip(parties, ratios, strict=True)
    ]
    return _Exchange(ratios, items_lost)


def _retreat_cells(state: TheaterState, division: Division) -> list[int]:
    """The friendly cells with room that lie in its side's directions of retreat."""
    directions = state.alliances[division.side].retreats
    around = zip(state.grid.compass, state.terrain.around(division.cell), strict=True)
    behind = [cell for point, cell in around if point in directions and cell >= 0]
    return [cell for cell in behind if state.may_stop_in(division, cell)]


def _trap(state: TheaterState, division: Division) -> Iterator[Event]:
    """Punish a unit that must retreat and cannot."""
    rules = state.settings.combat
    division.tire(rules.trapped_fatigue)
    facts = TrappedFacts(unit=division.id, items=losses.lose_share(state, division, rules.trapped))
    seen = TrappedFacts(unit=division.id, guise=division.country) if state.settings.limited_intelligence else facts
    yield state.private("trapped", facts, to=state.audience(division.side), others_see=seen)
    yield from losses.remove_destroyed(state, [division])


def _retreat(state: TheaterState, division: Division) -> Iterator[Event]:
    division.plot = ()
    cells = _retreat_cells(state, division)
    if not cells:
        yield from _trap(state, division)
        return
    start = division.cell
    state.put(division, state.dice.pick(cells))
    spotting.look_around(state, division)
    yield spotting.step_event(state, "retreat", division, start, seen_from=0)
    yield from mines.meet(state, [division], division.cell)


def _only(pair: Sequence[Figure | None], known: int | None) -> list[Figure | None]:
    """A pair of figures, with all but the one in the `known` place hidden."""
    return [figure if place == known else None for place, figure in enumerate(pair)]


def _as_seen(facts: CombatFacts, attack: Party, place: int | None) -> CombatFacts:
    """A combat as one party, or with None neither, knows it: its own figures, and the ratios of the ground fire."""
    seen = facts.copy()
    seen["artillery"] = _only(facts["artillery"], place)
    seen["artillery_ratios"] = _only(facts["artillery_ratios"], place)
    seen["lethality"] = _only(facts["lethality"], place)
    seen["items"] = _only(facts["items"], place)
    if place != _ATTACK:
        seen["attackers"] = [None for _ in facts["attackers"]]
        seen.pop("attack_leaders", None)
        seen["guise"] = attack.units[0].country
    if place != _DEFENCE:
        seen["defenders"] = [None for _ in facts["defenders"]]
        seen.pop("defence_leaders", None)
        # The size of the explosion must not tell how much the defender lost.
        seen["kills"] = math.ceil(facts["ratios"][_DEFENCE] / _RATIO_PER_EXPLOSION)
    return seen


def _combat_event(state: TheaterState, attack: Party, defence: Party, facts: CombatFacts) -> Event:
    if not state.settings.limited_intelligence:
        return state.public("combat", facts)
    places: dict[int | None, int] = {attack.side: _ATTACK, defence.side: _DEFENCE}
    learned = {seat: _as_seen(facts, attack, places.get(state.seat_sides.get(seat))) for seat in state.scenario.seats}
    return state.by_seat("combat", facts, learned)


def fight(state: TheaterState, attack: Party, cell: int, busy: Collection[Division]) -> Iterator[Event]:
    """Attack a cell, up to the retreats. The `busy` units have attacks of their own, and so lend no support."""
    rules = state.settings.combat
    defence = Party(list(state.stacks[cell]), attacking=False)
    parties = attack, defence
    state.now.attacks[attack.side] += 1
    state.chronicle.engage(attack.units, defence.units)
    is_assault = any(division.static for division in defence.units)
    for division in defence.units:
        division.reveal()
    attack_leaders, defence_leaders = (leaders.of_party(state, party.units) for party in parties)

    artillery = [_artillery(state, party, cell, busy) for party in parties]
    shelling = _exchange(state, parties, artillery, rules.artillery_ratio, least=0)
    lethality = [_lethality(state, party) for party in parties]
    ground_fire = _exchange(state, parties, lethality, rules.ground_ratio, rules.least_ratio)

    fatigue = rules.fatigue + weather.chemistry(state).fatigue
    for party, suffered in zip(parties, ground_fire.ratios, strict=True):
        for division in party.units:
            division.tire(fatigue + suffered * rules.shock // 100)
    survivors = [division for division in defence.units if division.living]
    retreating = [division for division in survivors if state.dice.roll(100) <= ground_fire.ratios[_DEFENCE]]

    items_lost = [shelling.items_lost[place] + ground_fire.items_lost[place] for place in (_ATTACK, _DEFENCE)]
    first = attack.units[0]
    facts = CombatFacts(
        at=state.coordinates(cell),
        origin=state.coordinates(first.cell if first.status == "active" else cell),
        assault=is_assault,
        attackers=[division.id for division in attack.units],
        defenders=[division.id for division in defence.units],
        artillery=[round(value, 1) for value in artillery],
        artillery_ratios=list(shelling.ratios),
        lethality=[round(value, 1) for value in lethality],
        ratios=ground_fire.ratios,
        items=list(items_lost),
        kills=math.ceil(items_lost[_DEFENCE] / _ITEMS_PER_EXPLOSION),
        holding=len(survivors) - len(retreating),
    )
    if attack_leaders:
        facts["attack_leaders"] = attack_leaders
    if defence_leaders:
        facts["defence_leaders"] = defence_leaders
    yield _combat_event(state, attack, defence, facts)
    yield from losses.remove_destroyed(state, attack.units + defence.units)
    for division in retreating:
        yield from _retreat(state, division)
