"""What goes into each edition of the newspaper, true or not."""

from engine.play.events import Event
from engine.rules.skirmish.settings import BANDS, Band
from engine.rules.skirmish.war import War

_WORDINGS = 1_000_000


def tally(war: War) -> dict[str, int]:
    """For each country, the enemy units that it put out of action today less those that it lost."""
    balances = dict.fromkeys(war.realm.at_war, 0)
    for deed in war.deeds:
        for place, result in enumerate(deed.get("results", ())):
            balances[deed["countries"][place]] -= result != "unharmed"
            balances[deed["countries"][1 - place]] += result != "unharmed"
    return balances


def _is_propaganda(war: War) -> bool:
    return war.dice.chance(war.settings.press.propaganda / 100)


def _misreported(war: War, band: Band) -> Band:
    return war.dice.pick([other for other in BANDS if abs(BANDS.index(other) - BANDS.index(band)) == 1])


def edition(war: War, day: int) -> Event:
    """The paper that follows a day, or for day 0 the opening one. Only the umpire learns what in it is false.

    Propaganda halves one side's losses, rounding down, and doubles the other's.
    """
    losses = dict.fromkeys(war.scenario.sides, 0)
    for deed in war.deeds:
        for country, result in zip(deed["countries"], deed.get("results", ()), strict=False):
            losses[war.realm.at_war[country]] += result != "unharmed"
    flattered = war.dice.pick(list(losses)) if _is_propaganda(war) else None
    moods = {country: war.band(country) for country in war.realm.at_war}
    strengths = {country: [0, 0, 0] for country in moods}
    for one in war.vehicles.values():
        strengths[one.country][{"active": 0, "lost": 2}.get(one.status, 1)] += 1
    printed = {
        "day": day,
        "wording": war.dice.roll(_WORDINGS),
        "losses": {
            side: count if flattered is None else count // 2 if side == flattered else count * 2
            for side, count in losses.items()
        },
        "moods": {country: _misreported(war, band) if _is_propaganda(war) else band for country, band in moods.items()},
        "deeds": list(war.deeds),
        "strengths": strengths,
        "fallen": list(war.captured),
        "forecast": None if war.ending else war.weather,
        "victor": war.victor or "",
    }
    truth = {"true_losses": losses, "true_moods": moods, "flattered": flattered}
    return war.private("news", printed | truth, to=(), others_see=printed)
