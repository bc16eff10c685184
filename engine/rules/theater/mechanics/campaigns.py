"""Campaigns beyond the map."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.theater.mechanics.strengths import attack_strength
from engine.rules.theater.schema.events import CampaignFacts, SentFacts
from engine.rules.theater.schema.overseas import Prospect
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import SIDES, Division, enemy_of

WON_BY = "first", "second"
"""How a campaign stands once each side has won it."""
AGGRESSOR = 0
"""The side that opens a campaign, by sending a unit there."""


def refusal(state: TheaterState, id: str) -> str | None:
    """Why no reserve unit can be sent to a campaign."""
    campaign = state.campaigns[id]
    statuses = state.now.campaigns
    if not campaign.reserves:
        return "That campaign takes no reserves."
    if statuses[id] in WON_BY:
        return "That campaign is over."
    if campaign.opened_by and not any(statuses.get(other) == WON_BY[AGGRESSOR] for other in campaign.opened_by):
        return "That campaign has not opened."
    return None


def _prospect(state: TheaterState, id: str, side: int) -> Prospect:
    campaign = state.campaigns[id]
    return campaign.first if side == 0 else campaign.second


def units_sent(state: TheaterState, id: str, side: int) -> list[Division]:
    """The units that a side has ever sent to a campaign."""
    return [division for division in state.army(side) if division.campaign == id]


def _lethality(state: TheaterState, id: str, side: int) -> float:
    """The lethality that a side has in a campaign, with its default forces."""
    fighting = [division for division in units_sent(state, id, side) if division.status == "sent"]
    return _prospect(state, id, side).force + sum(attack_strength(state, division).lethality for division in fighting)


def chance(state: TheaterState, id: str, side: int) -> float:
    """A side's chance of winning a campaign in one turn, in percent."""
    prospect = _prospect(state, id, side)
    percent = prospect.chance
    if prospect.by_forces:
        percent *= _lethality(state, id, side) / max(_lethality(state, id, enemy_of(side)), 1)
    for influence in prospect.influences:
        status = state.now.campaigns.get(influence.campaign)
        if status == WON_BY[side]:
            percent += influence.won
        elif status == WON_BY[enemy_of(side)]:
            percent += influence.lost
    return min(max(percent, 0), prospect.most)


def convoy_losses(state: TheaterState, side: int) -> int:
    """The percentage that a side's convoys lose."""
    percent = 0
    for id, campaign in state.campaigns.items():
        status = state.now.campaigns[id]
        if status == "contested":
            percent += campaign.contested_loss
        elif status == WON_BY[enemy_of(side)]:
            percent += campaign.lost_loss
    return min(percent, 100)


def _send_reserve(state: TheaterState, side: int) -> Iterator[Event]:
    """Send the unit that a side has ordered to a campaign, if it is still in the reserve."""
    order = state.special_order(side)
    if not order.campaign or order.reserve is None:
        return
    division = state.divisions[order.reserve]
    if division.status != "reserve":
        return
    division.status = "sent"
    division.campaign = order.campaign
    facts = SentFacts(unit=division.id, campaign=order.campaign)
    if state.settings.special.open_campaigns:
        yield state.public("sent", facts)
    else:
        yield state.private("sent", facts, to=state.audience(side))
    if side == AGGRESSOR and state.now.campaigns[order.campaign] == "unattacked":
        state.now.campaigns[order.campaign] = "contested"
        yield state.headline("assault", CampaignFacts(campaign=order.campaign, side=state.sides[side]))


def _roll_for_winner(state: TheaterState, id: str) -> int | None:
    """The side that wins a campaign this turn, if either does. The second rolls only if the first fails."""
    for side in SIDES:
        if state.dice.chance(chance(state, id, side) / 100):
            return side
    return None


def resolve(state: TheaterState) -> Iterator[Event]:
    """Send this turn's reserves, and then roll for each contested campaign."""
    for side in SIDES:
        yield from _send_reserve(state, side)
    contested = [id for id, status in state.now.campaigns.items() if status == "contested"]
    for id in contested:
        winner = _roll_for_winner(state, id)
        if winner is None:
            continue
        state.now.campaigns[id] = WON_BY[winner]
        for country in state.members(enemy_of(winner)):
            state.now.add_setback(country, state.campaigns[id].morale)
        yield state.headline("campaign", CampaignFacts(campaign=id, side=state.sides[winner]))
