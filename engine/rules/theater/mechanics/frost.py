"""How the ground freezes, is covered with snow, and thaws. It follows the weather, and takes no dice of its own."""

from engine.rules.theater.schema.winter import Ground
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.turn_state import Weather

_BLIZZARD = Weather("storms", "cold")


def follows_weather(state: TheaterState) -> bool:
    """Whether the ground changes: because the designer says so, or else because the season follows a date."""
    chosen = state.environment.ground
    if chosen is None:
        return state.time(state.turn).season is not None
    return chosen == "follows_the_weather"


def start_from(state: TheaterState, ground: Ground) -> None:
    """Set the frost and snow from which the ground changes, or clear them if it does not."""
    rules = state.settings.winter
    if not follows_weather(state):
        ground = "firm"
    frosts = {"firm": 0, "mud": rules.freezes_at - 1}
    state.now.frost = frosts.get(ground, max(rules.deepest, rules.freezes_at))
    state.now.snow = ground in ("snow", "mud")
    state.take_conditions()


def begin(state: TheaterState, is_winter: bool) -> None:
    """Start a game. In winter the ground is frozen, and in a frozen climate it is under snow."""
    if not is_winter:
        start_from(state, "firm")
    else:
        start_from(state, "snow" if state.scenario.board.survey.climate == "frozen" else "frozen")


def advance(state: TheaterState, weather: Weather) -> None:
    """Let a new turn's weather work on the ground."""
    if not follows_weather(state):
        return
    rules = state.settings.winter
    now = state.now
    change = {"cold": 1, "mild": -rules.mild_thaw, "warm": -rules.warm_thaw}[weather.temperature]
    now.frost = min(max(now.frost + change, 0), max(rules.deepest, rules.freezes_at))
    if weather == _BLIZZARD and now.frost >= rules.freezes_at:
        now.snow = True
    elif not now.frost:
        now.snow = False
    state.take_conditions()
