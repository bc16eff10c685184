"""Campaigns beyond the map."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.strengths import strength
from engine.rules.theater.war import War

WON_BY = "first", "second"


def refusal(war: War, side: int, id: str) -> str | None:
    """Why a side cannot send a reserve unit."""
    rules, states = war.campaigns[id], war.now.campaigns
    if not rules.reserves or states[id] in WON_BY:
        return "That campaign is over." if rules.reserves else "That campaign takes no reserves."
    is_open = not rules.opened_by or any(states.get(one) == WON_BY[0] for one in rules.opened_by)
    return None if is_open else "That campaign has not opened."


def chance(war: War, id: str, side: int) -> float:
    """Of victory in a turn, in percent."""
    rules, states = war.campaigns[id], war.now.campaigns
    prospects, sent = (rules.first, rules.second), [one for one in war.divisions.values() if one.campaign == id]
    own, enemy = (
        prospects[place].force
        + sum(strength(war, one, False, False).lethality for one in sent if one.side == place and one.state == "sent")
        for place in (side, 1 - side)
    )
    prospect = prospects[side]
    percent = prospect.chance * (own / max(enemy, 1) if prospect.by_forces else 1)
    for one in prospect.influences:
        percent += {WON_BY[side]: one.won, WON_BY[1 - side]: one.lost}.get(states.get(one.campaign, ""), 0)
    return min(max(percent, 0), prospect.most)


def attrition(war: War, side: int) -> int:
    """The percentage that a side's convoys lose."""
    losses = (
        {"contested": one.contested_loss, WON_BY[1 - side]: one.lost_loss}.get(war.now.campaigns[id], 0)
        for id, one in war.campaigns.items()
    )
    return min(sum(losses), 100)


def _send_reserves(war: War, side: int) -> Iterator[Event]:
    order, states = war.now.special[side], war.now.campaigns
    if (id := order.get("campaign")) and (division := war.divisions[order["reserve"]]).state == "reserve":
        division.state, division.campaign = "sent", id
        yield war.private("sent", {"unit": division.id, "campaign": id}, to=war.audience(side))
        if side == 0 and states[id] == "unattacked":
            states[id] = "contested"
            yield war.headline("assault", {"campaign": id, "side": war.sides[side]})


def resolve(war: War) -> Iterator[Event]:
    now = war.now
    for side in 0, 1:
        yield from _send_reserves(war, side)
    for id in [id for id, state in now.campaigns.items() if state == "contested"]:
        if (
            winner := next((side for side in (0, 1) if war.dice.chance(chance(war, id, side) / 100)), None)
        ) is not None:
            now.campaigns[id] = WON_BY[winner]
            for country in war.members(1 - winner):
                now.setbacks[country] = now.setbacks.get(country, 0) + war.campaigns[id].morale
            yield war.headline("campaign", {"campaign": id, "side": war.sides[winner]})
