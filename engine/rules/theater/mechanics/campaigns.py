"""Campaigns beyond the map."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics.strengths import strength
from engine.rules.theater.state.game_state import TheaterState

WON_BY = "first", "second"


def refusal(state: TheaterState, side: int, id: str) -> str | None:
    """Why a side cannot send a reserve unit."""
    rules = state.campaigns[id]
    states = state.now.campaigns
    if not rules.reserves or states[id] in WON_BY:
        return "That campaign is over." if rules.reserves else "That campaign takes no reserves."
    is_open = not rules.opened_by or any(states.get(one) == WON_BY[0] for one in rules.opened_by)
    return None if is_open else "That campaign has not opened."


def chance(state: TheaterState, id: str, side: int) -> float:
    """Of victory in a turn, in percent."""
    rules = state.campaigns[id]
    states = state.now.campaigns
    prospects = (rules.first, rules.second)
    sent = [division for division in state.divisions.values() if division.campaign == id]
    own, enemy = (
        prospects[place].force
        + sum(
            strength(state, division, False, False).lethality
            for division in sent
            if division.side == place and division.state == "sent"
        )
        for place in (side, 1 - side)
    )
    prospect = prospects[side]
    percent = prospect.chance * (own / max(enemy, 1) if prospect.by_forces else 1)
    for influence in prospect.influences:
        percent += {WON_BY[side]: influence.won, WON_BY[1 - side]: influence.lost}.get(
            states.get(influence.campaign, ""), 0
        )
    return min(max(percent, 0), prospect.most)


def attrition(state: TheaterState, side: int) -> int:
    """The percentage that a side's convoys lose."""
    losses = (
        {"contested": campaign.contested_loss, WON_BY[1 - side]: campaign.lost_loss}.get(state.now.campaigns[id], 0)
        for id, campaign in state.campaigns.items()
    )
    return min(sum(losses), 100)


def _send_reserves(state: TheaterState, side: int) -> Iterator[Event]:
    order = state.now.special[side]
    states = state.now.campaigns
    if (id := order.get("campaign")) and (division := state.divisions[order["reserve"]]).state == "reserve":
        division.state = "sent"
        division.campaign = id
        yield state.private("sent", {"unit": division.id, "campaign": id}, to=state.audience(side))
        if side == 0 and states[id] == "unattacked":
            states[id] = "contested"
            yield state.headline("assault", {"campaign": id, "side": state.sides[side]})


def resolve(war: TheaterState) -> Iterator[Event]:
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
