"""One combat: artillery, ground fire, and then elimination, retreat and advance."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from engine.model.fields import Data
from engine.model.words import half_up
from engine.play.events import Event
from engine.rules.theater import losses, spotting, weather
from engine.rules.theater.divisions import Division
from engine.rules.theater.strengths import strength
from engine.rules.theater.war import War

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


def supporters(war: War, units: list[Division], cell: int, busy: Collection[Division]) -> list[Division]:
    corps = {one.corps: war.corps[one.corps].support_range for one in units}
    near = (
        one
        for at in war.terrain.within(cell, max(corps.values()))[0].tolist()
        for one in war.stacks.get(at, ())
        if one.corps in corps and one.kind.supports and one.side == units[0].side
    )
    return [
        one
        for one in near
        if one not in units and one not in busy and war.terrain.distance(one.cell, cell) <= corps[one.corps]
    ]


def artillery(war: War, party: Party, cell: int, busy: Collection[Division]) -> float:
    gas, lent = weather.chemistry(war).artillery / 100, war.settings.combat.support / 100
    values = [(one, strength(war, one).artillery * party.surprise) for one in party.units]
    for one in supporters(war, party.units, cell, busy):
        own = strength(war, one, static=False)
        values.append((one, (own.artillery + own.lethality) * lent))
    guns = sum(value * (gas if war.nations[one.country].chemical else 1) for one, value in values)
    return guns + war.now.support[party.units[0].side] * party.surprise


def lethality(war: War, division: Division, attacking: bool) -> float:
    wading = attacking and division.state == "active" and war.terrain.river[division.cell]
    own = strength(war, division, static=False if attacking else None).lethality
    return own * war.settings.combat.river / 100 if wading else own


def _exchange(
    war: War, parties: tuple[Party, Party], values: list[float], scale: int, least: int
) -> tuple[list[int], list[int]]:
    """Both sides fire at once. It gives the ratio that each suffers, and the items that it loses."""
    targets = [sum(strength(war, one).survivability for one in party.units) for party in parties]
    ratios = [ratio(values[1 - place], targets[place], scale, least) for place in (0, 1)]
    return ratios, [sum(losses.batter(war, one, ratios[place]) for one in parties[place].units) for place in (0, 1)]


def _retreat(war: War, division: Division) -> Iterator[Event]:
    side, start, rules = division.side, division.cell, war.settings.combat
    ways = zip(war.grid.compass, war.terrain.around(start), strict=True)
    allowed = (cell for point, cell in ways if point in war.alliances[side].retreats and cell >= 0)
    division.plot = ()
    if cells := [cell for cell in allowed if war.owners[cell] == side and war.has_room(cell)]:
        war.put(division, war.dice.pick(cells))
        spotting.look_around(war, division)
        yield spotting.moving(war, "retreat", division, [start, division.cell], 0, {})
    else:
        division.tire(rules.trapped_fatigue)
        facts = {"unit": division.id, "items": losses.forfeit(war, division, rules.trapped)}
        shown = {"unit": division.id, "guise": division.country} if war.settings.limited_intelligence else facts
        yield war.private("trapped", facts, to=war.audience(side), others_see=shown)
        yield from losses.bury(war, [division])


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


def _veils(war: War, parties: tuple[Party, Party], facts: Data) -> dict[str, Data | None]:
    if not war.settings.limited_intelligence:
        return {}
    places = {seat: place for place, party in enumerate(parties) for seat in war.side_seats[party.units[0].side]}
    return {seat: _as_seen(parties, facts, places.get(seat)) for seat in war.scenario.seats}


def fight(war: War, attack: Party, cell: int, busy: Collection[Division]) -> Iterator[Event]:
    """Up to the retreats. The `busy` units have attacks of their own, and so lend no support."""
    rules, defence = war.settings.combat, Party(list(war.stacks[cell]), False)
    parties, side = (attack, defence), attack.units[0].side
    war.now.attacks[side] += 1
    war.chronicle.engage(attack.units, defence.units)
    assault = any(one.static for one in defence.units)
    guns = [artillery(war, party, cell, busy) for party in parties]
    shelled, first_losses = _exchange(war, parties, guns, rules.artillery_ratio, 0)
    fire = [sum(lethality(war, one, party.attacking) for one in party.units) * party.surprise for party in parties]
    ratios, second_losses = _exchange(war, parties, fire, rules.ground_ratio, rules.least_ratio)
    for party, suffered in zip(parties, ratios, strict=True):
        for one in party.units:
            one.tire(rules.fatigue + suffered * rules.shock // 100 + weather.chemistry(war).fatigue)
    fleeing = [one for one in defence.units if one.living and war.dice.roll(100) <= ratios[1]]
    items = [first + second for first, second in zip(first_losses, second_losses, strict=True)]
    origin = attack.units[0].cell if attack.units[0].state == "active" else cell
    facts = {
        "at": war.coordinates(cell), "origin": war.coordinates(origin), "assault": assault,
        "attackers": [one.id for one in attack.units], "defenders": [one.id for one in defence.units],
        "artillery": [round(one, 1) for one in guns], "artillery_ratios": shelled,
        "lethality": [round(one, 1) for one in fire], "ratios": ratios, "items": items, "kills": -(-items[1] // 50),
        "holding": sum(bool(one.living) for one in defence.units) - len(fleeing),
    }  # fmt: skip
    yield war.by_seat("combat", facts, _veils(war, parties, facts))
    yield from losses.bury(war, attack.units + defence.units)
    for one in fleeing:
        yield from _retreat(war, one)
