"""What goes into each edition of the newspaper, true or not."""

from collections import Counter
from itertools import chain

from engine.play.events import Event
from engine.rules.skirmish.schema.events import NewsFacts
from engine.rules.skirmish.schema.settings import Band
from engine.rules.skirmish.state.game_state import SkirmishState, hits_in

_WORDINGS = 1_000_000
_NEXT_BANDS: dict[Band, list[Band]] = {"low": ["steady"], "steady": ["low", "high"], "high": ["steady"]}


def _is_propaganda(state: SkirmishState) -> bool:
    return state.dice.chance(state.settings.press.propaganda / 100)


def _printed_losses(losses: dict[str, int], flattered: str | None) -> dict[str, int]:
    """The losses as the paper gives them. Propaganda halves one side's, rounding down, and doubles the other's."""
    if flattered is None:
        return dict(losses)
    return {side: count // 2 if side == flattered else count * 2 for side, count in losses.items()}


def _printed_mood(state: SkirmishState, band: Band) -> Band:
    """Roll for a country's morale as the paper gives it. Propaganda is out by one band."""
    return state.dice.pick(_NEXT_BANDS[band]) if _is_propaganda(state) else band


def _strengths(state: SkirmishState) -> dict[str, list[int]]:
    counts = Counter((vehicle.country, vehicle.status) for vehicle in state.vehicles.values())
    strengths = {}
    for country in state.territories.at_war:
        recovering = counts[country, "repair"] + counts[country, "rebuild"]
        strengths[country] = [counts[country, "active"], recovering, counts[country, "lost"]]
    return strengths


def edition(state: SkirmishState, day: int, victor: str | None = None) -> Event:
    """The paper that follows a day, or for day 0 the opening one. Only the umpire learns what in it is false."""
    losses = dict.fromkeys(state.sides, 0)
    for victim, _ in chain.from_iterable(map(hits_in, state.deeds)):
        losses[state.territories.at_war[victim]] += 1
    moods = {country: state.band(country) for country in state.territories.at_war}
    flattered = state.dice.pick(state.sides) if _is_propaganda(state) else None
    wording = state.dice.roll(_WORDINGS)
    printed_moods = {country: _printed_mood(state, band) for country, band in moods.items()}
    printed = NewsFacts(
        day=day,
        wording=wording,
        losses=_printed_losses(losses, flattered),
        moods=printed_moods,
        deeds=list(state.deeds),
        strengths=_strengths(state),
        fallen=list(state.captured),
        forecast=None if state.ending else state.weather,
        victor=victor or "",
    )
    facts = printed.copy()
    facts["true_losses"] = losses
    facts["true_moods"] = moods
    facts["flattered"] = flattered
    return state.private("news", facts, to=(), others_see=printed)
