"""What goes into each edition of the newspaper, true or not."""

from engine.play.events import Event
from engine.rules.skirmish.schema.settings import BANDS, Band
from engine.rules.skirmish.state.game_state import SkirmishState

_WORDINGS = 1_000_000


def tally(state: SkirmishState) -> dict[str, int]:
    """For each country, the enemy units that it put out of action today less those that it lost."""
    balances = dict.fromkeys(state.territories.at_war, 0)
    for deed in state.deeds:
        for place, result in enumerate(deed.get("results", ())):
            balances[deed["countries"][place]] -= result != "unharmed"
            balances[deed["countries"][1 - place]] += result != "unharmed"
    return balances


def _is_propaganda(state: SkirmishState) -> bool:
    return state.dice.chance(state.settings.press.propaganda / 100)


def _misreported(state: SkirmishState, band: Band) -> Band:
    return state.dice.pick([other for other in BANDS if abs(BANDS.index(other) - BANDS.index(band)) == 1])


def edition(state: SkirmishState, day: int) -> Event:
    """The paper that follows a day, or for day 0 the opening one. Only the umpire learns what in it is false.

    Propaganda halves one side's losses, rounding down, and doubles the other's.
    """
    losses = dict.fromkeys(state.scenario.sides, 0)
    for deed in state.deeds:
        for country, result in zip(deed["countries"], deed.get("results", ()), strict=False):
            losses[state.territories.at_war[country]] += result != "unharmed"
    flattered = state.dice.pick(list(losses)) if _is_propaganda(state) else None
    moods = {country: state.band(country) for country in state.territories.at_war}
    strengths = {country: [0, 0, 0] for country in moods}
    for vehicle in state.vehicles.values():
        strengths[vehicle.country][{"active": 0, "lost": 2}.get(vehicle.status, 1)] += 1
    printed = {
        "day": day,
        "wording": state.dice.roll(_WORDINGS),
        "losses": {
            side: count if flattered is None else count // 2 if side == flattered else count * 2
            for side, count in losses.items()
        },
        "moods": {
            country: _misreported(state, band) if _is_propaganda(state) else band for country, band in moods.items()
        },
        "deeds": list(state.deeds),
        "strengths": strengths,
        "fallen": list(state.captured),
        "forecast": None if state.ending else state.weather,
        "victor": state.victor or "",
    }
    truth = {"true_losses": losses, "true_moods": moods, "flattered": flattered}
    return state.private("news", printed | truth, to=(), others_see=printed)
