"""Neutrals, national morale, separate peace and victory."""

from collections.abc import Iterator

from engine.model.words import half_up
from engine.play.events import Event
from engine.play.referee import Outcome
from engine.rules.theater import spotting, supply
from engine.rules.theater.divisions import NEUTRAL, TWENTIETHS_PER_POINT
from engine.rules.theater.war import War


def invadable(war: War, side: int) -> list[str]:
    return [id for id in war.members(NEUTRAL) if war.nations[id].invader == war.sides[side]]


def invade(war: War, side: int, country: str) -> Iterator[Event]:
    """It asks the other side for help at once, and brings that its units and hexes."""
    now, before = war.now, war.territory(1 - side)
    war.owners[war.soil(country)] = now.alignments[country] = 1 - side
    war.close_borders()
    brought = [after - had for after, had in zip(war.territory(1 - side), before, strict=True)]
    now.homeland[1 - side] = [own + more for own, more in zip(now.homeland[1 - side], brought, strict=True)]
    joining = [one for one in war.divisions.values() if one.country == country]
    for one in joining:
        one.side, one.mps = 1 - side, war.settings.movement.supplied
        one.settled = one.readiness >= war.settings.combat.static_readiness
    for one in (one for one in joining if one.state == "active"):
        war.spotted[side].add(one.id)
        spotting.look_around(war, one)
    yield war.headline("invasion", {"country": country, "side": war.sides[side], "irrevocable": True})


def causes(war: War, country: str) -> dict[str, float]:
    """What has changed a belligerent's morale since the start."""
    now, rules, side = war.now, war.settings.politics, war.now.alignments[country]
    gains = [held - home for held, home in zip(war.territory(side), now.homeland[side], strict=True)]
    broken = 0 if war.nations[country].immune else now.broken.get(country, 0)
    return {
        "Losses": -100 * broken / (war.sub_units[country] or 1),
        "Territory": int(gains[0] / rules.country_hexes) + int(gains[1] / rules.urban_hexes),
        "Key cities": -sum(
            one.morale for one in war.cities if one.country == country and war.owners[one.cell] == 1 - side
        ),
        "Allies and campaigns": -now.setbacks.get(country, 0),
    }


def _reckon(war: War) -> None:
    now = war.now
    for id in war.members(0) + war.members(1):
        morale = 0.0 if id in now.at_peace else max(war.nations[id].morale + sum(causes(war, id).values()), 0.0)
        now.morale[id] = round(morale, 6)


def _make_peace(war: War, country: str) -> Event:
    now = war.now
    now.at_peace.append(country)
    for one in (one for one in war.divisions.values() if one.country == country and one.state != "lost"):
        war.lift(one)
        one.state = "withdrawn"
    for withdrawal in war.nations[country].withdrawals:
        if wing := war.wings.get(withdrawal.aircraft):
            wing.lose(wing.count * withdrawal.share // 100)
    for ally in war.members(now.alignments[country]):
        now.setbacks[ally] = now.setbacks.get(ally, 0) + war.settings.politics.desertion
    return war.headline("peace", {"country": country})


def take_stock(war: War) -> Iterator[Event]:
    now = war.now
    _reckon(war)
    broken = [id for id in war.members(0) + war.members(1) if not now.morale[id] and id not in now.at_peace]
    if leaving := [id for id in broken if war.dice.roll(100) <= war.nations[id].peace]:
        yield from [_make_peace(war, id) for id in leaving]
        _reckon(war)
        supply.trace(war)
    if fallen := {now.alignments[id] for id in leaving if war.nations[id].essential}:
        if len(fallen) > 1:
            war.end("Both alliances have collapsed.")
        else:
            war.end("An alliance has collapsed.", war.sides[1 - fallen.pop()])


def _average(war: War, side: int) -> int:
    members = war.members(side)
    return half_up(sum(war.now.morale[id] for id in members) / (len(members) or 1))


def scores(war: War) -> list[int]:
    """Each side's average morale, with any awards."""
    return [_average(war, side) + war.triggers.awards[war.sides[side]] for side in (0, 1)]


def bounds(war: War) -> tuple[int, int]:
    rules = war.settings.victory
    return (rules.long_lower, rules.long_upper) if war.settings.long_game else (rules.lower, rules.upper)


def level(war: War) -> int:
    first, second = scores(war)
    return first - second


def leader(war: War) -> str | None:
    lower, upper = bounds(war)
    return war.sides[1] if level(war) < lower else war.sides[0] if level(war) > upper else None


def outcome(war: War) -> Outcome:
    winner = war.winner(leader(war))
    return war.outcome(
        winner,
        "Victory" if winner else "Draw",
        losses=[lost // TWENTIETHS_PER_POINT for lost in war.now.lost],
        sources=[
            {"Average morale": _average(war, side), "Awards": war.triggers.awards[id]}
            for side, id in enumerate(war.sides)
        ],
        cause=f"{war.ending} The victory level is {level(war)}.",
    )
