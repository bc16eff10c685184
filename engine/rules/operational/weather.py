"""Weather and the state of the ground."""

from engine.rules.operational.battle import Battle
from engine.rules.operational.schedules import WEATHERS, Weather, on_turn


def chance_of_change(battle: Battle) -> int:
    """With random weather, the percentage chance that next turn's ground differs from this turn's."""
    rules, now = battle.settings.climate, battle.now
    soaking = {"rain": rules.mud_after_rain, "storm": rules.mud_after_storm}
    return rules.drying * (now.weather not in soaking) if now.mud else soaking.get(now.weather, 0)


def _draw(battle: Battle, turn: int) -> Weather:
    """With no odds at all, the schedule stands."""
    day = on_turn(battle.calendar.days, turn)
    odds = {one: getattr(battle.settings.climate if getattr(day, one) is None else day, one) for one in WEATHERS}
    return battle.dice.pick([one for one, count in odds.items() for _ in range(count)] or [day.weather])


def advance(battle: Battle) -> None:
    """To the turn that has just begun. The first is always as scheduled."""
    now, days, by_chance = battle.now, battle.calendar.days, battle.settings.random_weather
    if by_chance and battle.turn > 1:
        now.mud ^= battle.dice.roll(100) <= chance_of_change(battle)
        now.weather = now.coming
    else:
        now.weather, now.mud = on_turn(days, battle.turn).weather, on_turn(days, battle.turn).ground == "bad"
    now.coming = _draw(battle, battle.turn + 1) if by_chance else on_turn(days, battle.turn + 1).weather
    battle.changed()
