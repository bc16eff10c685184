"""Neutrals, national morale and separate peace."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics import spotting, supply
from engine.rules.theater.schema.events import CountryFacts, InvasionFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, SIDES, enemy_of

_MORALE_DECIMALS = 6
"""Morale is rounded, so that no error of arithmetic can keep it just above nothing."""


def invadable(state: TheaterState, side: int) -> list[str]:
    """The neutral countries that a side may invade."""
    return [country for country in state.members(NEUTRAL) if state.nations[country].invader == state.sides[side]]


def _hand_over_land(state: TheaterState, country: str, side: int) -> None:
    """Give a side a neutral's hexes, and any objectives there that nobody holds."""
    land = state.neutral_land(country)
    with state.territory_unearned():
        state.owners[land] = side
    for objective in state.objectives.values():
        if land[objective.cell] and state.holder(objective) == NEUTRAL:
            state.now.captures[objective.id] = side


def invade(state: TheaterState, invader: int, country: str) -> Iterator[Event]:
    """Invade a neutral country, which at once joins the other side with its units and hexes."""
    protector = enemy_of(invader)
    _hand_over_land(state, country, protector)
    state.now.alignments[country] = protector
    joining = [division for division in state.divisions.values() if division.country == country]
    for division in joining:
        division.side = protector
        division.mps = state.settings.movement.supplied
        division.settled = division.readiness >= state.settings.combat.static_readiness
    state.index_sides()
    for division in joining:
        if division.status == "active":
            state.spotted[invader].add(division.id)
            spotting.look_around(state, division)
    facts = InvasionFacts(country=country, side=state.sides[invader], irrevocable=True)
    if not _asks_for_help(state, country):
        state.now.unaided.append(country)
        facts["alone"] = True
    yield state.headline("invasion", facts)


def _asks_for_help(state: TheaterState, country: str) -> bool:
    """Whether an invaded country asks now. One that is sure to needs no roll."""
    percent = state.nations[country].appeal
    return percent == 100 or state.dice.chance(percent / 100)


def hear_appeals(state: TheaterState) -> Iterator[Event]:
    """Roll for each country that is fighting alone. Once it asks for help, its allies may enter it."""
    for country in list(state.now.unaided):
        if _asks_for_help(state, country):
            state.now.unaided.remove(country)
            yield state.headline("appeal", CountryFacts(country=country))


def morale_changes(state: TheaterState, country: str) -> dict[str, float]:
    """What has changed a belligerent's morale since the start, by cause."""
    now = state.now
    rules = state.settings.politics
    side = now.alignments[country]
    sub_units_lost = 0 if state.nations[country].immune else now.sub_units_lost.get(country, 0)
    held = state.territory(side)
    homeland = now.homeland[side]
    # Gains and losses alike round towards nothing.
    for_rural = int((held.rural - homeland.rural) / rules.country_hexes)
    for_urban = int((held.urban - homeland.urban) / rules.urban_hexes)
    own_cities = [city for city in state.cities if city.country == country]
    return {
        "Losses": -100 * sub_units_lost / (state.starting_sub_units[country] or 1),
        "Territory": for_rural + for_urban,
        "Key cities": -sum(city.morale for city in own_cities if state.owners[city.cell] == enemy_of(side)),
        "Allies and campaigns": -now.setbacks.get(country, 0),
        "Events": now.morale_shifts.get(country, 0),
    }


def _belligerents(state: TheaterState) -> list[str]:
    return [country for side in SIDES for country in state.members(side)]


def _update_morale(state: TheaterState) -> None:
    for country in _belligerents(state):
        if country in state.now.at_peace:
            state.now.morale[country] = 0.0
        else:
            morale = state.nations[country].morale + sum(morale_changes(state, country).values())
            state.now.morale[country] = round(max(morale, 0.0), _MORALE_DECIMALS)


def _make_peace(state: TheaterState, country: str) -> Event:
    """Take a country out of the war, with its units and its share of the aircraft."""
    now = state.now
    now.at_peace.append(country)
    for division in state.divisions.values():
        if division.country == country and division.status not in ("lost", "exited"):
            state.remove(division, "withdrawn")
    for withdrawal in state.nations[country].withdrawals:
        if wing := state.wings.get(withdrawal.aircraft):
            wing.lose(wing.count * withdrawal.share // 100)
    for ally in state.members(now.alignments[country]):
        now.add_setback(ally, state.settings.politics.desertion)
    return state.headline("peace", CountryFacts(country=country))


def check_morale(state: TheaterState) -> Iterator[Event]:
    """Work out each country's morale. One that has none may make peace, and so lose its side the game."""
    now = state.now
    _update_morale(state)
    broken = [country for country in _belligerents(state) if not now.morale[country] and country not in now.at_peace]
    leaving = [country for country in broken if state.dice.roll(100) <= state.nations[country].peace]
    if not leaving:
        return
    for country in leaving:
        yield _make_peace(state, country)
    _update_morale(state)
    supply.trace(state)
    collapsed = {now.alignments[country] for country in leaving if state.nations[country].essential}
    if len(collapsed) == len(SIDES):
        state.end("Both alliances have collapsed.")
    elif collapsed:
        state.end("An alliance has collapsed.", state.sides[enemy_of(collapsed.pop())])
